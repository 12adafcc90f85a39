-- What the seen n-grams give up goes to the words that their history has not seen, in proportion
-- to their probabilities one order down.
-- One row per seen n-gram: p is its share, and any other word's is handed_down * (p one order down).
with totals as (
    select
        {{ history(n) }},
        count(*) = {{ outcomes }} as has_seen_all,
        sum(kept) as total_kept,
        -- A history that gives nothing up is counted once more, so that no word is impossible.
        max(history_count) + case when sum(kept) < max(history_count) then 0 else 1 end as total,
        1 - sum(lower_probability) as lower_unseen
    from {{ discounted }}
    group by {{ history(n) }}
)

select
    *,
    case when has_seen_all then count / history_count else kept / total end as share,
    case when has_seen_all then 0e0 else (1 - total_kept / total) / lower_unseen end as handed_down
from {{ discounted }}
inner join totals using ({{ history(n) }})
