-- Backoff: the relative frequency, or else the order below, all scaled to sum to 1.
-- One row per seen n-gram: p is its share, and any other word's is handed_down * (p one order down).
with seen as (
    select *, count / history_count as frequency
    from {{ counts }}
    inner join {{ histories }} using ({{ history(n) }})
),

-- The words that were not seen have whatever the seen ones leave of the order below.
totals as (
    select {{ history(n) }}, sum(frequency) + 1 - sum(lower_probability) as total
    from seen
    group by {{ history(n) }}
)

select
    *,
    frequency / total as share,
    1 / total as handed_down
from seen
inner join totals using ({{ history(n) }})
