-- One row per context and outcome. The counts are those of the longest history at hand, and null
-- for a model that was imported without any.
select
    context,
    word,
{% for name, column in [("count", "occurrences"), ("history_count", "history_occurrences")] if counts %}
    case
{% for k in range(n, 0, -1) %}
        when {{ has_counts }} and h{{ k - 1 }} is not null then coalesce({{ column | sql }}_{{ k }}, 0)
{% endfor %}
    end as {{ name | sql }},
{% endfor %}
    probability_{{ n }} as probability
from {{ steps }}
