-- One row per piece, with the `point` that it is part of in a test of a trend, and that one's place.
-- A sample that keeps to a short time, as a president does, is one point at its mean. One that runs
-- through the periods, as a book does through its chapters, is a point in each.
with centred as (
    select *, round(avg(place) over (partition by sample), 9) as centre from {{ pieces }}
),

spread as (
    select {{ not by_position }} and var_pop(centre) >= var_pop(place) / 2 as keeps_to_a_time from centred
)

select
    document,
    block,
    words,
    if(keeps_to_a_time, centre, centred.place) as moment,
    dense_rank() over (order by sample, moment) as point
from centred
cross join spread
