-- One row per word of a dictionary's terms and token that fits it. A pattern is tried only on the
-- words that start as it does, so that thousands cost little more than one.
with words as (
    select distinct word, opening, pattern, takes_marks from {{ parts }}
)

select word, token
from words
inner join {{ spellings }} as spellings using (word)
where pattern is null
{% if has_wildcards %}
union
select words.word, token
from (
    select token, is_punctuation, spelt, left(spelt, size) as opening
    from (select token, is_punctuation, unnest({{ ("[word, lower(form)]" if is_derived else "[word]") | sql }}) as spelt from {{ spellings }})
    inner join (select distinct length(opening) as size from words where pattern is not null) as sizes on size <= length(spelt)
) as openings
inner join words using (opening)
where spelt like pattern escape '\' and (takes_marks or not is_punctuation)
{% endif %}
