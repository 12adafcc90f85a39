-- One row: a round of EM. Each prediction is credited to the components in proportion to
-- weight * probability, and a component's next weight is its mean credit.
with mixed as (
    select
        *,
        {{ weighted_sum(weights) }} as probability
    from {{ components }}
)

select
{% for weight in weights %}
    avg({{ weight }} * p{{ loop.index }} / probability) as weight{{ loop.index }},
{% endfor %}
    avg(ln(probability)) as likelihood
from mixed
