-- The rows that can be among the first by count, ties included, so only those get their words.
with leaders as (
    select count from {{ counts }} order by count desc limit {{ top }}
)

select * from {{ counts }}
where count >= (select min(count) from leaders)
