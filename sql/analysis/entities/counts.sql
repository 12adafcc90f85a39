-- One row per name.
select name, type, count(*) as count, count(distinct document) as documents
from {{ named }}
group by name, type
having count(*) >= {{ min_count }}
