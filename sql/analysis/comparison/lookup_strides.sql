-- One row per token of a quoted word, with a stride for each side: one in so many of its uses is enough.
select token, word, list(coalesce(count, 0) // {{ enough }} + 1 order by side) as strides
from {{ spellings }} as spellings
cross join {{ sides }} as sides
left join {{ rates }} as rates using (side, word)
where word in (select value from {{ quoted }})
{% if punctuation != "keep" %}
    and not is_punctuation
{% endif %}
group by token, word
