-- At most one row: of the sums over all outcomes after each history, the farthest from 1.
-- The unlisted words share what the listed ones leave of the order below, which sums to 1.
with sums as (
    select
        coalesce(sum(case when word <> {{ BOS }} then own_share end), 0)
        + max(own_weight) * (1 - sum(probability_{{ n - 1 }})) as total
    from {{ steps }}
    group by {{ history(n) }}
)

select total from sums
order by abs(total - 1) desc, total
limit 1
