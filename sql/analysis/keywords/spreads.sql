-- One row per n-gram, with how its rate varies over all the parts. Take those rates as z-scores:
-- `rising` is ln mean(exp(t z)) for each t, and `falling` the same for -z. Rare n-grams get neither.
with moments as (
    select
        {{ words(n) }},
        cast(sum(count) as bigint) as pooled,
        any_value(parts) as all_parts,
        all_parts - count(rate) as without,
        sum(rate) / all_parts as mean,
        -- Anything under the floor is rounding error.
        sqrt(greatest(sum(rate * rate) / all_parts - mean * mean, 1e-12 * mean * mean)) as deviation
    from {{ uses }}
    cross join (select count(*) as parts from {{ part_sizes }} where is_tested) as whole
    group by {{ words(n) }}
),

z_scores as (
    select {{ words(n) }}, all_parts, without, (rate - mean) / deviation as z, -mean / deviation as z_of_none
    from {{ uses }}
    inner join moments using ({{ words(n) }})
    where pooled >= {{ fewest_uses }} and rate is not null
),

cumulants as (
    select
        {{ words(n) }},
{% for name, sign in [("rising", 1), ("falling", -1)] %}
        [
{% for t in steps %}
            ln((sum(exp({{ sign * t }} * z)) + if(without > 0, without * exp({{ sign * t }} * z_of_none), 0)) / all_parts){{ comma(loop) }}
{% endfor %}
        ] as {{ name | sql }}{{ comma(loop) }}
{% endfor %}
    from z_scores
    group by {{ words(n) }}, all_parts, without, z_of_none
)

select {{ words(n) }}, pooled, mean, deviation, rising, falling
from moments
left join cumulants using ({{ words(n) }})
