-- One row: the shard of some histories, or null if they lie in several.
select case when count(distinct h1 % {{ shards }}) <= 1 then coalesce(max(h1 % {{ shards }}), 0) end as shard
from {{ histories }}
