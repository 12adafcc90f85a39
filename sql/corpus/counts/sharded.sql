-- Rows marked with a shard by the last word of their history. An n-gram and all its shorter
-- forms share that word, so each shard can be counted or scored alone.
select
{% if placed %}
    sentence,
    position,
{% endif %}
{% if labelled %}
    label_number,
{% endif %}
    {{ history(n) }},
    word,
    coalesce(h1, 0) % {{ shards }} as shard
from {{ rows }}
