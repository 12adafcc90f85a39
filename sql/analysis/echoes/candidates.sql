-- One row per two places whose words are to be compared: those in line with a chain of seeds, and
-- for a tile or more beyond it. Where words were added or dropped, the next lines are tried too.
with promising as (
    select
        chain,
        min(shift) < max(shift) as drifts,
        -- Most of any passage's n-grams are found elsewhere too, but not its rarest quarter.
        quantile_disc(copies, 0.25) as copies
    from {{ seeds }}
    group by chain
    having max(place) - min(place) >= {{ least_span }}
),

seeded as (
    select distinct document, against_document, shift, place // {{ tile }} as tile, drifts, promising.copies
    from {{ seeds }} as seeds
    inner join promising using (chain)
),

tiles as (
    select document, against_document, shift + drift as shift, tile + beside as tile, min(copies) as copies
    from seeded
    cross join range(-1, 2) as drifting (drift)
    cross join range(-1, 2) as reaching (beside)
    where drifts or drift = 0
    group by all
)

select document, against_document, shift, copies, unnest(range(tile * {{ tile }}, (tile + 1) * {{ tile }})) as place
from tiles
