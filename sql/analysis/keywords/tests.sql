-- One row per side and n-gram, with a test of its rates per part against those of the other sides.
-- Were the smaller side's parts drawn at random from all the parts, Chernoff's bound would put the
-- chance of their sum of z-scores under exp(bound). That gives a p-value as a normal z-score would.
-- It takes a word's bursts as they are, where a t-test would take them for a bell curve.
with side_sizes as (
    -- Each side's words and tested parts, as a, and those of all the others, as b.
    select
        side,
        cast(sum(size) as double) as size_a,
        sum(size_a) over () - size_a as size_b,
        cast(count_if(is_tested) as double) as parts_a,
        sum(parts_a) over () - parts_a as parts_b
    from {{ part_sizes }}
    group by side
),

own as (
    select {{ words(n) }}, side, cast(sum(count) as bigint) as count_a, sum(rate) as rates
    from {{ uses }}
    group by {{ words(n) }}, side
),

pairs as (
{% if only_first %}
    select * from {{ spreads }}
    cross join (select * from side_sizes where side = 0) as sides
    left join own using ({{ words(n) }}, side)
{% else %}
    -- A rare n-gram has no row for a side that lacks it.
    select * from (select * from {{ spreads }} where rising is not null) as tested
    cross join side_sizes
    left join own using ({{ words(n) }}, side)
    union all by name
    select * from (select * from {{ spreads }} where rising is null) as rare
    inner join own using ({{ words(n) }})
    inner join side_sizes using (side)
{% endif %}
),

sums as (
    select
        *,
        least(parts_a, parts_b) as parts,
        if(parts_a <= parts_b, 1, -1) * (coalesce(rates, 0) - parts_a * mean) / deviation as total
    from pairs
),

bounds as (
    select
        *,
        sqrt(-least(
{% for t in steps %}
            parts * if(total > 0, rising[{{ loop.index }}], falling[{{ loop.index }}]) - {{ t }} * abs(total),
{% endfor %}
            0
        )) as root
    from sums
)

select
    side,
    {{ words(n) }},
    coalesce(count_a, 0) as count_a,
    pooled - coalesce(count_a, 0) as count_b,
    size_a,
    size_b,
    parts > 1 as is_testable,
    case when is_testable and rising is not null then {{ erfc("root") }} end as p_value
from bounds
