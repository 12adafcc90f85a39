-- One row per n-gram, as a history of the order above: its probability by the chain rule.
select
    stored.word as h1,
{% for k in range(1, n) %}
    stored.h{{ k }} as h{{ k + 1 }},
{% endfor %}
    histories.prior * probability as prior
from {{ stored }} as stored
inner join {{ priors }} as histories using ({{ history(n) }})
