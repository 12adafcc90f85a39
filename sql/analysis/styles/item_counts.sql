-- One row per item (a document or a group) and word that it has. With `wanted`, all other words are
-- counted together, as null.
with words as (
    select token, {{ "wanted.word" | sql if wanted else "word" | sql }}
    from {{ spellings }} as spellings
{% if wanted %}
    left join {{ wanted }} as wanted on wanted.word = spellings.word
{% endif %}
{% if punctuation != "keep" %}
    where not is_punctuation
{% endif %}
)

select label as item, word, cast(sum(count) as bigint) as count
from {{ by_document }}
inner join {{ members }} as members using (document)
inner join words using (token)
group by label, word
