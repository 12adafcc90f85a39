-- One row per use of words that hyphens join, written as one, with the cell that it starts in.
-- Where tags are counted, a hyphen is only another mark, and there are none.
{% for matches, offsets in texts %}
select
    side,
    replace(value, ' - ', '-') as value,
    sentence,
    opens,
    last_sentence,
    closes,
    side * {{ bins }} + least(earlier + opens - 1, size - 1) * {{ bins }} // size as cell
from {{ matches }} as matches
inner join {{ offsets }} as offsets using (sentence)
where value like '% - %'{{ comma(loop, " union all") }}
{% endfor %}
