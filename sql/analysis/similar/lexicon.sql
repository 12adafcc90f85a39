-- One row per word that has a vector: one of the commonest, and used at least `fewest` times.
-- `place` numbers them from 0, by frequency.
with totals as (
    select word, cast(sum(count) as bigint) as count from {{ word_counts }} group by word
)

select word, count, cast(row_number() over (order by count desc, word) - 1 as integer) as place
from totals
where count >= {{ fewest }}
qualify place < {{ most }}
