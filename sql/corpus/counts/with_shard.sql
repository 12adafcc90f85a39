-- The same rows, each marked with a shard by the last word of its history.
select *, coalesce(h1, 0) % {{ shards }} as shard
from {{ rows }}
