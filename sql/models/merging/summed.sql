-- One row per n-gram of a mixture. Its share is its whole probability, and it has no counts.
select
    {{ history(n) if n > 1 else "0 as h0" | sql }},
    word,
    cast(null as bigint) as count,
    cast(null as bigint) as occurrences,
    cast(null as bigint) as history_count,
    cast(null as bigint) as history_occurrences,
{% if n == 1 %}
    -- The unigrams of an imported model may not sum to 1.
    sum(term) / sum(sum(term)) over () as share,
{% else %}
    sum(term) as share,
{% endif %}
    0e0 as handed_down,
    max(frequency) as frequency,
    max(sightings) as sightings
from {{ terms }}
group by {{ ngram(n) }}
