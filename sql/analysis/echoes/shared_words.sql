-- One row per word that an echo shares. An echo is a chain of matches with enough `words`.
-- A phrase that one text repeats matches the other's again and again, so the side with fewer counts.
with matches as (
    select * from {{ matches }}
),

long_enough as (
    select chain, least(count(distinct place), count(distinct place + shift)) as words
    from matches
    group by chain
    having words >= {{ fewest }}
)

select *
from matches
inner join long_enough using (chain)
qualify row_number() over (partition by chain, place order by shift) = 1
