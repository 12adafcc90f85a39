-- One row: how many points there are, and at how many places.
select count(*) as points, count(distinct place) as places from {{ samples }}
