-- One row per context and outcome, with each model's probability: p1, p2 and so on.
-- A model shares p(<UNK>) equally among <UNK> and the words that only the others know.
select
{% for member in members %}
    coalesce(member{{ loop.index }}.probability, 0)
    / case when ids{{ loop.index }}.own_id = {{ UNK }} then {{ member.sharers }} else 1 end as p{{ loop.index }},
{% endfor %}
    outcomes.context,
    outcomes.word
from {{ outcomes }} as outcomes
{% for member in members %}
left join {{ member.ids }} as ids{{ loop.index }} on ids{{ loop.index }}.id = outcomes.word
left join {{ member.rows }} as member{{ loop.index }}
    on member{{ loop.index }}.context = outcomes.context and member{{ loop.index }}.word = ids{{ loop.index }}.own_id
{% endfor %}
