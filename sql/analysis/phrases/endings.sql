-- One row per place where a phrase may end, with the words before it: h1 is the nearest.
-- No phrase is commoner than its last two words, so most places need not be kept.
with common_pairs as (
    select earlier.id as h1, later.id as word
    from {{ pairs }} as pairs
    inner join {{ lexicon }} as earlier on earlier.word = w1
    inner join {{ lexicon }} as later on later.word = w2
    where later.is_content
)

select
    {{ ("label_number" if labels else "0") | sql }} as label_number,
    cast(document as integer) as document,
    {{ history(longest) }},
    word,
    word % {{ shards }} as shard
from {{ shifted }} as shifted
semi join common_pairs using (h1, word)
inner join {{ sentences }} as sentences using (sentence)
{% if labels %}
inner join {{ labels }} as labels using (document)
{% endif %}
