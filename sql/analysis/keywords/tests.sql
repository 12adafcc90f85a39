-- One row per side and n-gram that is used often enough to test, with its p-value: the larger of
-- its bound's, read as a normal z-score would be, and that of its g2.
-- A common word can show more, so it gets a larger share of the false discoveries that are allowed.
with bounded as (
    select {{ words(n) }}, side as tested_side, bound
    from {{ bounds }}
    inner join {{ candidates }} using (item, side)
),

roots as (
    select side, {{ series("measures.w#", range(1, n + 1)) }}, count_a + count_b as pooled, bound, sqrt(least(-bound, abs(g2) / 2)) as root
    from (
        select *, if((select count(distinct side) from {{ sizes }}) > 2, side, 0) as tested_side
        from {{ measures }}
        where is_testable and count_a + count_b >= {{ fewest_uses }}
    ) as measures
    left join bounded using ({{ words(n) }}, tested_side)
),

-- The bound is too bold for a side of very few samples. No p-value is then under the chance of
-- drawing just those samples. It is also too bold where one side's samples are much the longer, since
-- they could not have been drawn at random. The `caution` for that was set by simulation.
floors as (
    select
        side,
        count(*) as own,
        sum(own) over () - own as others,
        if(least(own, others) < {{ few_samples }}, exp(lgamma(own + 1) + lgamma(others + 1) - lgamma(own + others + 1)), 0) as floor,
        avg(size) * others / nullif(sum(sum(size)) over () - sum(size), 0) as lengths,
        pow(greatest(1, least(greatest(lengths, 1 / lengths), 8) / 1.5), 2) as caution
    from {{ sizes }}
    group by side
),

mean_weight as (
    select round(avg(sqrt(pooled)), 6) as usual from roots
)

select
    side,
    {{ words(n) }},
    if(bound is null, 1, least(greatest(caution * {{ erfc("root") }}, floor), 1)) as unweighted,
    unweighted * usual / sqrt(pooled) as p_value
from roots
inner join floors using (side)
cross join mean_weight
