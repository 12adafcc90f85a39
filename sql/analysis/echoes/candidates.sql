-- One row per two places whose words are to be compared: those in line with a chain of seeds, and
-- for a tile or more beyond it. Where words were added or dropped, the next lines are tried too.
with promising as (
    select chain, min(shift) < max(shift) as drifts
    from {{ seeds }}
    group by chain
    having max(place) - min(place) >= {{ least_span }}
),

seeded as (
    select distinct document, against_document, shift, place // {{ tile }} as tile, drifts
    from {{ seeds }} as seeds
    inner join promising using (chain)
),

tiles as (
    select distinct document, against_document, shift + drift as shift, tile + beside as tile
    from seeded
    cross join range(-1, 2) as drifting (drift)
    cross join range(-1, 2) as reaching (beside)
    where drifts or drift = 0
)

select document, against_document, shift, unnest(range(tile * {{ tile }}, (tile + 1) * {{ tile }})) as place
from tiles
