-- One row per stored n-gram, as ids in reading order, with what it hands down as a history.
select
{% for k in range(1, n) %}
    stored.h{{ n - k }} as w{{ k }},
{% endfor %}
    stored.word as w{{ n }},
    stored.occurrences as count,
    stored.probability,
{% if weights %}
    coalesce(weights.handed_down, {{ unseen_weight }}) as backoff
from {{ stored }} as stored
left join {{ weights }} as weights
    on weights.h1 = stored.word
{% for k in range(1, n) %}
    and weights.h{{ k + 1 }} = stored.h{{ k }}
{% endfor %}
{% else %}
    cast(null as double) as backoff
from {{ stored }} as stored
{% endif %}
where stored.word is not null
