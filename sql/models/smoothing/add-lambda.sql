-- Add-lambda: every outcome is counted lambda times more than it was seen.
-- One row per seen n-gram: p = share + handed_down / outcomes.
select
    *,
    count / (history_count + {{ lambda }} * {{ outcomes }}) as share,
    {{ lambda }} * {{ outcomes }} / (history_count + {{ lambda }} * {{ outcomes }}) as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
