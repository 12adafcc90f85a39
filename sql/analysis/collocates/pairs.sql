-- One row per word seen in the node's windows, with how often.
select id, count(*) as count
from (select unnest(ids) as id from {{ sides }}) as seen
group by id
