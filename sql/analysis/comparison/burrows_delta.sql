-- One row per pair of texts: Burrows's Delta, the mean absolute difference of their z-scores.
-- A word's spread is taken over chunks of equal size, since over two whole texts Delta is always √2.
with markers as (
    select rank from {{ ranks }} where rank <= {{ most }}
),

chunks as (
    select side, unnest(range(words // {{ chunk }})) as chunk
    from {{ sides }}
),

uses as (
    select side, (place - 1) // {{ chunk }} as chunk, rank, count(*) as count
    from {{ words }}
    where rank <= {{ most }}
    group by side, chunk, rank
),

cells as (
    select side, rank, coalesce(count, 0) as count
    from chunks
    cross join markers
    left join uses using (side, chunk, rank)
),

z_scores as (
    select side, rank, (count - avg(count) over by_word) / stddev_samp(count) over by_word as z
    from cells
    window by_word as (partition by rank)
    qualify max(count) over by_word > min(count) over by_word
),

styles as (
    select side, rank, avg(z) as z
    from z_scores
    group by side, rank
)

select a.side as side_a, b.side as side_b, round(avg(abs(a.z - b.z)), 12) as delta
from styles as a
inner join styles as b on a.rank = b.rank and a.side < b.side
group by a.side, b.side
