-- One row per passage and word of it: the logarithmic count times idf, scaled so that each passage
-- has length 1. Decimals add up to the same in any order, which doubles do not.
with weighted as (
    select passage, place, (1 + ln(count)) * idf as weight
    from {{ counts }} as counts
    inner join {{ terms }} as terms using (term)
),

lengths as (
    select passage, sqrt(sum(cast(weight * weight as decimal(18, 6)))) as length
    from weighted
    group by passage
)

select passage, cast(place as integer) as place, cast(weight / length as float) as weight
from weighted
inner join lengths using (passage)
