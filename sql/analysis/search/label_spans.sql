-- One row per match shown and label that names some of its tokens, as if that were a match itself.
with positions as (
    select line as own_line, sentence, opens, closes, name, unnest(of_labels[number]) as position
    from {{ shown }}
    cross join {{ names }} as names
)

select
    own_line,
    name,
    sentence,
    sentence as last_sentence,
    min(position) as opens,
    max(position) as closes,
    row_number() over (order by own_line, name) as line
from positions
inner join {{ tokens }} as tokens using (sentence, position)
where position between positions.opens and positions.closes
{% if marks %}
    and token not in (select token from {{ marks }})
{% endif %}
group by own_line, name, sentence
