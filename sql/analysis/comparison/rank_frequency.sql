-- One row per text and rank: the first rank of each of 220 even steps on a log scale, and the last.
with by_rank as (
    select
        *,
        row_number() over (partition by side order by count desc, word) as rank,
        count(*) over (partition by side) as last_rank
    from {{ rates }}
)

select text, rank, word, count, rate * 1e6 as per_million
from by_rank
inner join {{ sides }} using (side)
where rank in (1, last_rank)
    or floor(220 * ln(rank) / ln(last_rank)) > floor(220 * ln(rank - 1) / ln(last_rank))
order by side, rank
