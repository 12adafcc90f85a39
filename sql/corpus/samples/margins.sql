-- One row per series: the ratio of its samples' summed `total` to their summed `size`, with its
-- standard error and half the width of its 95% interval. One sample alone gives neither.
-- The error is the jackknife's: how far the ratio moves when each sample is left out. Uneven samples
-- count as fewer (Kish's effective number), and Student's t widens the interval where they are few.
{% set series = series | sql %}
with wholes as (
    select
        *,
        sum(total) over (partition by {{ series }}) as all_total,
        sum(cast(size as double)) over (partition by {{ series }}) as all_size
    from {{ samples }}
    where size > 0
),

errors as (
    select
        {{ series }},
        max(all_total / all_size) as ratio,
        case when count(*) > 1 then sqrt(sum(pow((total - size * all_total / all_size) / nullif(all_size - size, 0), 2))) end as error,
        greatest(least(1 / sum(pow(size / all_size, 2)), count(*) - 1), 1) as freedom
    from wholes
    group by {{ series }}
)

select
    {{ series }},
    ratio,
    round(error, 12) as error,
    -- The series of Cornish and Fisher, and a last term that makes it exact for one and two degrees.
    round(error * (
        1.959964e0 + 2.372272e0 / freedom + 2.822499e0 / pow(freedom, 2) + 2.555850e0 / pow(freedom, 3)
        + 1.589534e0 / pow(freedom, 4) + 1.406086e0 / pow(freedom, 5.45e0)
    ), 12) as margin
from errors
