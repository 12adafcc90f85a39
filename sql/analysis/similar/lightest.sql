-- One row: the least weight that a pair must have, if no more than `most` pairs are to be kept.
with by_weight as (
    select weight, sum(count(*)) over (order by weight desc) as pairs from {{ pairs }} group by weight
)

select coalesce(max(weight) filter (where pairs > {{ most }}), 0) + 1 as weight from by_weight
