-- One row per document that has candidates, with the earliest of them.
select document, min(earlier) as earlier
from {{ candidates }}
group by document
