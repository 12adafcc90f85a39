-- One row per prediction, with each model's probability: p1, p2 and so on.
-- A model shares p(<UNK>) equally among <UNK> and the words that only the others know.
select
{% for member in members %}
    member{{ loop.index }}.probability
    / case when member{{ loop.index }}.word = {{ UNK }} then {{ member.sharers }} else 1 end as p{{ loop.index }},
{% endfor %}
    greatest(0, {{ series("member#.matched", range(1, members | length + 1)) }}) as matched,
    sentence,
    position,
    predictions.word
from {{ predictions }} as predictions
{% for member in members %}
left join {{ member.rows }} as member{{ loop.index }} using (sentence, position)
{% endfor %}
