-- One row per document that has a label. The label's number is that of its first document.
select document, label, cast(min(document) over (partition by label) as integer) as label_number
from {{ labels }}
where label is not null
