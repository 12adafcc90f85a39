-- One row per order: the scale that leaves n1 / N of the mass for what was not seen.
-- An order with fewer than two different counts has no line to fit, and falls back.
with sums as (
    select
        n,
        max(slope) as slope,
        sum(r * ngrams) as total,
        sum(r_star * ngrams) as total_star
    from {{ good_turing_counts }}
    group by n
)

select
    n,
    n1 / total as unseen_share,
    slope,
    (total - n1) / total_star as scale,
    slope is null as fallback
from {{ rare_counts }}
left join sums using (n)
