-- One row per n-gram of a mixture: what one of its models adds to its probability.
select
{% for k in range(1, n) %}
    mixture_h{{ k }} as h{{ k }},
{% endfor %}
    mixture_word as word,
    frequency,
    sightings,
    {{ weight }} * part * probability_{{ top }} as term
from {{ steps }}
