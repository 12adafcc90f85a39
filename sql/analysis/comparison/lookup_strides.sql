-- One row per side and token of a quoted word, with a stride: one in so many of its uses is enough.
select cast(side as integer) as side, token, word, count // {{ enough }} + 1 as stride
from {{ spellings }} as spellings
inner join {{ rates }} as rates using (word)
where count > 0 and word in (select value from {{ quoted }})
{% if punctuation != "keep" %}
    and not is_punctuation
{% endif %}
