-- One row per prediction: the weighted sum of the components' probabilities.
select
    {{ keys | map("sql") | list }},
{% if counts %}
    -- A mixture has no counts of its own.
    cast(null as bigint) as count,
    cast(null as bigint) as history_count,
{% endif %}
    {{ weighted_sum(weights) }} as probability
from {{ components }}
