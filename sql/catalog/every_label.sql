-- One row per document. Those with no label are a group too, as in SQL, so the groups sum to the whole.
select document, coalesce(label, '') as label
from {{ labels }}
