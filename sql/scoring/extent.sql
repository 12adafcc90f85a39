-- One row: the highest order that some histories need, and their shard if they all share one.
select
    max({{ series("cast(h# is not null as integer)", range(n), " + ") }}) as n,
{% if n > 1 %}
    case when count(distinct h1 % {{ shards }}) = 1 then max(h1 % {{ shards }}) end as shard
{% else %}
    null as shard
{% endif %}
from {{ histories }}
