-- One row per word and cell that has it. A cell is one bin of one text.
{% for tokens, spellings, offsets in texts %}
select word, cell, cast(sum(count) as bigint) as count
from (
    select token, side * {{ bins }} + least(earlier + position - 1, size - 1) * {{ bins }} // size as cell, count(*) as count
    from {{ tokens }} as tokens
    inner join {{ offsets }} as offsets using (sentence)
    group by token, cell
) as counts
inner join {{ spellings }} as spellings using (token)
{% if punctuation != "keep" %}
where not is_punctuation
{% endif %}
group by word, cell{{ comma(loop, " union all") }}
{% endfor %}
