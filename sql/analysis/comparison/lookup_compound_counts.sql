-- One row per compound, commonest first, with its count in each cell that has it.
select
    value as word,
    list(cell order by cell) as cells,
    list(count order by cell) as counts,
    row_number() over (order by sum(count) desc, value) as rank
from (select value, cell, count(*) as count from {{ compounds }} group by value, cell) as counts
group by value
