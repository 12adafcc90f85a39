-- One row per shard of a text: a range of sentences that divides no document.
with extents as (
    select min(sentence) as opening, max(sentence) as closing from {{ sentences }} group by document
)

select min(opening) as opening, max(closing) as closing
from extents
group by (opening - 1) // {{ sentences_per_shard }}
order by opening
