-- One row per side and token of a quoted word: one in how many of its uses there leaves enough.
select side, token, word, count // {{ enough }} + 1 as stride
from {{ spellings }} as spellings
inner join {{ rates }} as rates using (word)
where word in (select value from {{ quoted }})
{% if punctuation != "keep" %}
    and not is_punctuation
{% endif %}
