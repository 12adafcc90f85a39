-- One row per label, and one for the documents that have none.
select label, count(*) as documents
from {{ labels }}
group by label
order by label
