-- Maximum likelihood: the relative frequency, with nothing left for what was not seen.
-- One row per seen n-gram.
select
    *,
    count / history_count as share,
    0e0 as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
