-- One row per document that has a label, with the label's place in a list, from 0.
select document, list_position([{{ in_order }}], label) - 1 as side
from {{ labels }}
where label is not null
