-- One row per text and bin of five lengths that holds a sentence. `words` is the lower edge.
with bins as (
    select side, length // 5 * 5 as edge, count(*) as found
    from {{ lengths }}
    group by side, edge
)

select text, edge as words, found / sum(found) over (partition by side) as share
from bins
inner join {{ sides }} using (side)
order by side, edge
