-- One row per history and word that can be guessed. <UNK> cannot, and nor can an impossible word.
select
    {{ history(n) }},
{% if n > 1 %}
    depth,
{% endif %}
    steps.word,
    vocabulary.word as text,
    {{ column | sql }} as probability
from {{ steps }} as steps
inner join {{ vocabulary }} as vocabulary on vocabulary.id = steps.word
where id <> {{ UNK }} and {{ column | sql }} > 0
