-- One row: how many documents or samples there are, and how many periods.
select count(*) as documents, count(distinct period) as periods from {{ periods }}
