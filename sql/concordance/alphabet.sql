-- One row per written form. The ids of the words count from 1 in alphabetical order. `inflected`
-- is the word before it became a lemma or stem, where a wildcard needs that, and has its own id.
select
    token,
    word,
    inflected,
    is_punctuation,
    cast(dense_rank() over (order by strip_accents(lower(word)), word, inflected) as integer) as id
{% if inflections %}
from {{ spellings }}
inner join (select token, word as inflected from {{ inflections }}) as inflections using (token)
{% else %}
from (select *, word as inflected from {{ spellings }}) as spellings
{% endif %}
