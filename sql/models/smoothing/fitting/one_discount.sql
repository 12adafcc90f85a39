-- Ney's discount, n1 / (n1 + 2 n2). One row per order.
-- An order falls back to 0.5 unless it has n-grams seen once and n-grams seen twice.
select
    n,
    case when n1 > 0 and n2 > 0 then n1 / (n1 + 2 * n2) else 0.5e0 end as discount,
    n1 = 0 or n2 = 0 as fallback
from {{ rare_counts }}
