-- One row per document that has a label, with a number for its group.
select document, label, min(document) over (partition by label) as first_document
from {{ labels }}
where label is not null
