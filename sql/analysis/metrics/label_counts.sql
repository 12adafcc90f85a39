-- One row per label: how often it is the gold one, how often it is chosen, and how often both.
with sides as (
    select
        gold as label,
        count as support,
        0 as chosen,
        case when gold = predicted then count else 0 end as correct
    from {{ confusion }}
    union all
    select predicted as label, 0 as support, count as chosen, 0 as correct
    from {{ confusion }}
)

select label, sum(support) as support, sum(chosen) as chosen, sum(correct) as correct
from sides
group by label
