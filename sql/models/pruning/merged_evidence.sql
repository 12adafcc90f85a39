-- One row per n-gram of a merged model: how often it was seen, and how often its history comes.
-- Components with counts know that. For the others, the history's probability stands in.
with counted as (
    select {{ history(n) }}, sum(frequency) as frequency
    from {{ estimates }}
    group by {{ history(n) }}
)

select
    {{ ngram(n) }},
    sightings,
    counted.frequency{% if priors %} + {{ uncounted }} * coalesce(prior, 0){% endif %} as frequency
from {{ estimates }}
inner join counted using ({{ history(n) }})
{% if priors %}
left join {{ priors }} using ({{ history(n) }})
{% endif %}
