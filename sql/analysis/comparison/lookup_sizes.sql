-- One row per cell that has words.
select cell, cast(sum(count) as bigint) as words from {{ cells }}
group by cell
order by cell
