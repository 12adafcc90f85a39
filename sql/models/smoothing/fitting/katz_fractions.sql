-- The fraction that each count r up to 5 keeps: (r*/r - A) / (1 - A), with A = 6 n6 / n1, so that
-- these counts alone pay for what was not seen. One row per order.
-- A fraction that is undefined or outside (0, 1] falls back to 1.
with corrections as (
    select *, 6 * n6 / nullif(n1, 0) as a from {{ rare_counts }}
),

estimated as (
    select
{% for r in range(1, 6) %}
        ({{ r + 1 }} * n{{ r + 1 }} / nullif({{ r }} * n{{ r }}, 0) - a) / nullif(1 - a, 0) as f{{ r }},
{% endfor %}
        n
    from corrections
)

select
    n,
{% for r in range(1, 6) %}
    case when f{{ r }} > 0 and f{{ r }} <= 1 then f{{ r }} else 1e0 end as fraction_{{ r }},
{% endfor %}
    not coalesce(
{% for r in range(1, 6) %}
        f{{ r }} > 0 and f{{ r }} <= 1 {% if loop.last %},{% else %}and{% endif +%}
{% endfor %}
        false
    ) as fallback
from estimated
