-- For each text and topic, one row per sample of any text: the `total` of its drawn words that the
-- topic has, and their number as `size`. The `weights` are thousandths of a passage, by factoring.
with shares as (
    select side, sample, words, generate_subscripts(weights, 1) as topic, unnest(weights) as weight
    from {{ weights }}
)

select sides.side, topic, shares.side = sides.side as is_own, sum(shares.words * weight) as total, 1000 * sum(shares.words) as size
from shares
cross join {{ sides }} as sides
group by sides.side, topic, shares.side, sample
