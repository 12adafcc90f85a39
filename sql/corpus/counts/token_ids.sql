-- One row per stored token, with the id that it counts as; null if it does not count.
-- Token 0 closes every stored sentence.
select 0 as token, cast({{ EOS if boundaries else none }} as integer) as id
union all
select
    spellings.token,
{% if punctuation == "keep" %}
    cast(coalesce(lexicon.id, {{ UNK }}) as integer) as id
{% else %}
    cast(case when not is_punctuation then coalesce(lexicon.id, {{ UNK }}) end as integer) as id
{% endif %}
from {{ spellings }} as spellings
left join {{ lexicon }} as lexicon on lexicon.word = spellings.word and lexicon.id > {{ UNK }}
