-- Chen and Goodman's discounts for counts of 1, 2, and 3 or more. One row per order.
-- An order falls back to fixed ones if its own are undefined or out of range.
with ratios as (
    select *, n1 / nullif(n1 + 2 * n2, 0) as y from {{ rare_counts }}
),

estimated as (
    select
        n,
        1 - 2 * y * n2 / nullif(n1, 0) as d1,
        2 - 3 * y * n3 / nullif(n2, 0) as d2,
        3 - 4 * y * n4 / nullif(n3, 0) as d3
    from ratios
),

judged as (
    select *, not coalesce(d1 > 0 and d2 > 0 and d3 > 0, false) as fallback from estimated
)

select
    n,
    case when fallback then 0.5e0 else d1 end as discount_1,
    case when fallback then 1e0 else d2 end as discount_2,
    case when fallback then 1.5e0 else d3 end as discount_3,
    fallback
from judged
