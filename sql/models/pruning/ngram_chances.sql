-- One row per n-gram, as a history of the order above: its probability by the chain rule.
select
    stored.word as h1,
{% for k in range(1, n) %}
    stored.h{{ k }} as h{{ k + 1 }},
{% endfor %}
    histories.chance * probability as chance
from {{ stored }} as stored
inner join {{ chances }} as histories using ({{ history(n) }})
