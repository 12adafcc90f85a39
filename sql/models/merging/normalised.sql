-- One row per listed n-gram, with the backoff weight that makes its history sum to 1: what the
-- listed words leave, over what the same words leave one order down.
with sums as (
    select {{ history(n) }}, sum(share) as listed, 1 - sum(lower_probability) as lower_left
    from {{ paired }}
    group by {{ history(n) }}
),

-- Where no other word is possible one order down, the listed ones take all. Elsewhere they leave
-- a little, since ARPA cannot write a weight of 0.
leftovers as (
    select *, case when lower_left > 1e-12 then greatest(1 - listed, 1e-12) else 0e0 end as left_over
    from sums
)

select paired.* exclude (lower_probability) replace (
    case when listed > 0 then share * (1 - left_over) / listed else 0e0 end as share,
    case when left_over > 0 then left_over / lower_left else 1e0 end as handed_down
)
from {{ paired }} as paired
inner join leftovers using ({{ history(n) }})
