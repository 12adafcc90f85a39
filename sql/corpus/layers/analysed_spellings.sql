-- One row per analysis, with the word or tag that it counts as.
select
    cast(analysis as integer) as token,
    form,
{% if unit.is_tag %}
    coalesce({{ unit | sql }}, '_') as word,
{% elif unit == "lemma" %}
    coalesce(tagged_lemma, word) as word,
{% else %}
    word,
{% endif %}
    is_punctuation,
    pos
from {{ analyses }}
inner join {{ spellings }} as spellings using (token)
