-- Rows in the order of their column `place`, without it.
select * exclude (place) from {{ rows }}
order by place
