-- One row per document and label, nearest first.
select a as document, id, b as label, distance
from {{ distances }}
inner join {{ labels }} as labels on labels.document = a
order by a, distance, b
