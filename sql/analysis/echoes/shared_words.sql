-- One row per word that an echo shares. An echo is a chain of matches with enough `words`.
with once as (
    select * from {{ matches }}
    qualify row_number() over (partition by chain, place order by shift) = 1
)

select *, count(*) over (partition by chain) as words
from once
qualify words >= {{ fewest }}
