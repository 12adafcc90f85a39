-- One row per n-gram. It is worth the logarithm of its loss, or as much as any longer n-gram that
-- begins or ends with it, since that one needs it. Rounding makes equal losses tie exactly.
with claims as (
    select {{ ngram(n) }}, round(log10(greatest(loss, 1e-99)), 4) as worth from {{ losses }}
{% for rows in longer %}
    union all
    select {{ ngram(n) }}, worth from {{ rows }}
{% endfor %}
)

select {{ ngram(n) }}, max(worth) as worth
from claims
group by {{ ngram(n) }}
