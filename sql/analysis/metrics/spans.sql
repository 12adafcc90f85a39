-- One row per type of entity, then one for all of them.
select coalesce(scores.label, 'all') as label, precision, recall, f1, support
from {{ label_scores }} as scores
order by scores.label nulls last
