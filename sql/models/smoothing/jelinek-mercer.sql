-- Jelinek-Mercer: interpolation whose weight depends on how often the history was seen.
-- There is a weight for each floor(log2(history_count)), fitted on held-out text.
-- One row per seen n-gram: p = share + handed_down * (p one order down).
with weighted as (
    select
        *,
        case
{% for weight in lambdas %}
            when history_count < {{ 2 ** loop.index }} then {{ weight }}
{% endfor %}
            when true then 0.5e0
        end as weight
    from {{ counts }}
    inner join {{ histories }} using ({{ history(n) }})
)

select
    *,
    weight * count / history_count as share,
    1 - weight as handed_down
from weighted
