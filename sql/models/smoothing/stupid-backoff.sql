-- Stupid backoff: the relative frequency, or else 0.4 of the order below. It does not sum to 1.
-- One row per seen n-gram: the score is its share, and any other word's is handed_down * lower.
select
    *,
    count / history_count as share,
    0.4e0 as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
