-- The places in the second text that each n-gram is tried at: all those of a rare one, and a few of
-- a common one. Those few are from the longest stretches, and from as many documents as can be.
with common as (
    select *, count(*) over (partition by stretch) as stretch_length
    from {{ theirs }}
    where stretch in (select stretch from {{ theirs }} where occurrences > {{ few }})
    qualify occurrences > {{ few }}
),

in_turn as (
    select *, row_number() over (partition by fingerprint, document order by stretch_length desc, place) as turn
    from common
)

select fingerprint, place, document from {{ theirs }} where occurrences <= {{ few }}
union all
select fingerprint, place, document
from in_turn
qualify row_number() over (partition by fingerprint order by turn, stretch_length desc, place) <= {{ few }}
