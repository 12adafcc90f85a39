-- One row per listed word, commonest first, with its count in each cell that has it.
select word, list(cell order by cell) as cells, list(count order by cell) as counts
from {{ cells }}
inner join {{ listed }} using (word)
group by word, rank
order by rank
