-- One row per stored n-gram of one order, in words, with the weight that it hands down as a history.
select
    {{ n }} as n,
    {% if n == 1 %}''{% else %}concat_ws(' ', {{ series("back#.word", range(n - 1, 0, -1)) }}){% endif %} as history,
    predicted.word,
    stored.occurrences as count,
    stored.probability,
    {% if weights %}coalesce(weights.handed_down, {{ unseen_weight }}){% else %}cast(null as double){% endif %} as backoff
from {{ stored }} as stored
{% if weights %}
left join {{ weights }} as weights
    on weights.h1 = stored.word{% for k in range(1, n) %} and weights.h{{ k + 1 }} = stored.h{{ k }}{% endfor +%}
{% endif %}
{% for k in range(n - 1, 0, -1) %}
left join {{ vocabulary }} as back{{ k }} on back{{ k }}.id = stored.h{{ k }}
{% endfor %}
left join {{ vocabulary }} as predicted on predicted.id = stored.word
where stored.word is not null
