-- One row per shingle that a document has outside its template, as a bucket. A signature may draw
-- nothing but the template, and then the crowd of its pages hides a copy.
select document, shingle as bucket
from {{ members }}
where crowd is not null and not is_template
