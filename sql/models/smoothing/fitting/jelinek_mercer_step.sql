-- One step of EM. One row per order and bucket, with its next weight: of the predictions that are
-- expected to come down as far as that order, the share expected to stop there.
{% set orders = range(1, lambdas | length + 1) %}
with weighted as (
    select
{% for weights in lambdas %}
        case
            when bucket_{{ loop.index }} is null then 0e0
{% set n = loop.index %}
{% for weight in weights %}
            when bucket_{{ n }} = {{ loop.index0 }} then {{ weight }}
{% endfor %}
            else 0.5e0
        end as weight_{{ n }},
{% endfor %}
        *
    from {{ held_out }}
),

-- The part of each prediction's probability that each order gives; 0 is the uniform floor.
paths as (
    select
        *,
{% for n in orders %}
        weight_{{ n }} * frequency_{{ n }} {{ series("* (1 - weight_#)", orders[n:], " ") }} as path_{{ n }},
{% endfor %}
        probability_0 {{ series("* (1 - weight_#)", orders, " ") }} as path_0
    from weighted
),

mixed as (
    select *, path_0 + {{ series("path_#", orders, " + ") }} as probability from paths
),

expected as (
{% for n in orders %}
{% if not loop.first %}
    union all
{% endif %}
    select
        {{ n }} as n,
        bucket_{{ n }} as bucket,
        sum(path_{{ n }} / probability) as stopped,
        sum(({{ series("path_#", range(n + 1), " + ") }}) / probability) as arrived
    from mixed
    where bucket_{{ n }} is not null
    group by bucket_{{ n }}
{% endfor %}
)

select
    n,
    bucket,
    least(0.999e0, greatest(0.001e0, stopped / arrived)) as weight,
    (select avg(ln(probability)) from mixed) as log_likelihood
from expected
