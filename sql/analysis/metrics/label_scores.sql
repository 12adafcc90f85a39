-- One row per label, and a pooled row whose label is null. A ratio over nothing is null.
with sums as (
    select label, sum(support) as support, sum(chosen) as chosen, sum(correct) as correct
    from {{ counts }}
    group by rollup (label)
)

select
    label,
    correct / nullif(chosen, 0) as precision,
    correct / nullif(support, 0) as recall,
    2 * correct / nullif(support + chosen, 0) as f1,
    cast(coalesce(support, 0) as bigint) as support
from sums
