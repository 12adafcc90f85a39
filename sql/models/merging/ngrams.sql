-- One row per n-gram that some model lists, or with which a longer one begins or ends.
with found as (
{% for rows in listed %}
    {{ "" | sql if loop.first else "union all " | sql }}select {{ ngram(n) }}, frequency, sightings from {{ rows }}
{% endfor %}
{% for rows in shorter %}
    union all select {{ ngram(n) }}, 0e0, 0e0 from {{ rows }}
{% endfor %}
)

select {{ ngram(n) }}, sum(frequency) as frequency, sum(sightings) as sightings
from found
group by {{ ngram(n) }}
