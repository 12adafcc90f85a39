-- Absolute discounting: every n-gram gives up the same fraction of a count, and its history
-- hands down the sum.
-- One row per seen n-gram: p = share + handed_down * (p one order down).
select
    *,
    (count - {{ discount }}) / history_count as share,
    {{ discount }} * followers / history_count as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
