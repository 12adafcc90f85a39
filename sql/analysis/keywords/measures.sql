-- One row per side and n-gram, with the measures of how typical it is: positive for that side.
with terms as (
    select
        *,
        count_a + count_b as pooled,
        size_a + size_b as size,
        -- Half a use in the larger side is below any seen rate, so log_ratio has the sign of g2.
        0.5 / greatest(size_a, size_b) as unseen_rate
    from {{ q_values }}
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
    -- An n-gram too rare to test is not significant.
    case when is_testable then coalesce(q_value, 1) end as q_value,
    size_a,
    size_b
from terms
