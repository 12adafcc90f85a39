-- Linear interpolation: a fixed weight on the relative frequency, and the rest handed down.
-- One row per seen n-gram: p = share + handed_down * (p one order down).
select
    *,
    {{ lambda }} * count / history_count as share,
    1 - {{ lambda }} as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
