-- One row per side and n-gram, with the measures of how typical it is: positive for that side.
with side_sizes as (
    -- Each side's words and samples, as a, and those of all the others, as b.
    select
        side,
        cast(sum(size) as double) as size_a,
        sum(size_a) over () - size_a as size_b,
        least(count(*), sum(count(*)) over () - count(*)) > 1 as is_testable
    from {{ sizes }}
    group by side
    qualify side in ({{ sides }})
),

own as (
    select {{ words(n) }}, side, cast(sum(count) as bigint) as count
    from {{ uses }}
    group by {{ words(n) }}, side
),

totals as (
    select {{ words(n) }}, cast(sum(count) as bigint) as pooled from own group by {{ words(n) }}
),

pairs as (
    select * from (select * from totals where pooled >= {{ fewest_uses if sides | length > 1 else 1 }}) as common
    cross join side_sizes
    left join own using ({{ words(n) }}, side)
{% if sides | length > 1 %}
    -- A rare n-gram has no row for a side that lacks it.
    union all by name
    select * from (select * from totals where pooled < {{ fewest_uses }}) as rare
    inner join own using ({{ words(n) }})
    inner join side_sizes using (side)
{% endif %}
),

terms as (
    select
        *,
        coalesce(count, 0) as count_a,
        pooled - count_a as count_b,
        size_a + size_b as size,
        -- Half a use in the larger side is below any seen rate, so log_ratio has the sign of g2.
        0.5 / greatest(size_a, size_b) as unseen_rate
    from pairs
)

select
    side,
    {{ words(n) }},
    count_a,
    count_b,
    sign(count_a * size_b - count_b * size_a) * 2 * abs(
        if(count_a = 0, 0, count_a * ln(count_a * size / (size_a * pooled)))
        + if(count_b = 0, 0, count_b * ln(count_b * size / (size_b * pooled)))
    ) as g2,
    log2(
        if(count_a = 0, unseen_rate, count_a / size_a) / if(count_b = 0, unseen_rate, count_b / size_b)
    ) as log_ratio,
    -- Monroe, Colaresi and Quinn (2008), with the pooled counts as the prior.
    case
        when pooled < size then (
            ln((count_a + pooled) / (size_a + size - count_a - pooled))
            - ln((count_b + pooled) / (size_b + size - count_b - pooled))
        ) / sqrt(1 / (count_a + pooled) + 1 / (count_b + pooled))
    end as log_odds_z,
    size_a,
    size_b,
    is_testable
from terms
