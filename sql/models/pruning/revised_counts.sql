-- Kneser-Ney's counts after pruning (Siivola, Hirsimäki and Virpioja, 2007). A longer n-gram counts
-- once here because it predicts its own repeats. If it is dropped, this order must predict them.
-- One row per stored count.
with repeats as (
    select {{ ngram(n) }}, sum(continuations - 1) as repeats
    from {{ above }}
    where not is_kept
    group by {{ ngram(n) }}
)

select {{ history(n) }}, word, count, cast(adjusted + coalesce(repeats.repeats, 0) as bigint) as adjusted
from {{ stored }}
left join repeats using ({{ ngram(n) }})
