-- One row per item that has words, with a list of the markers' counts and one of their z-scores.
with sizes as (
    select item, cast(sum(count) as bigint) as words from {{ counts }} group by item
)

select
    item,
    words,
    list(coalesce(count, 0) order by place) as counts,
    list((coalesce(count, 0) / words - mean) / deviation order by place) as z
from sizes
cross join {{ markers }} as markers
left join {{ counts }} as own using (item, word)
group by item, words
