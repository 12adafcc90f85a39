-- One row per series: half the width of its 95% interval, in nats a prediction.
--
-- A symmetric studentized bootstrap: each resample's error is measured in its own standard
-- errors. With few or uneven units that covers better than percentiles do.
with draws as (
    select resample, cast(md5_number_lower(concat_ws(':', {{ seed }}, resample, draw)) % {{ units }} as bigint) as unit
    from range({{ resamples }}) as resamples (resample)
    cross join range({{ units }}) as picks (draw)
),

sums as (
    select
        place,
        known,
        paired,
        sum(pull) / sum(weight) as error,
        sum(weight) as weight,
        sum(pull * pull) as pp,
        sum(pull * weight) as pw,
        sum(weight * weight) as ww
    from draws
    inner join {{ deviations }} using (unit)
    group by place, known, paired, resample
),

studentized as (
    select
        place,
        known,
        paired,
        abs(error) * weight / sqrt(greatest(pp - 2 * error * pw + error * error * ww, 1e-300)) as t
    from sums
),

critical as (
    select place, known, paired, quantile_disc(t, 0.95) as t
    from studentized
    group by place, known, paired
)

select place, known, paired, max(t) * sqrt(sum(pull * pull)) as margin
from {{ deviations }}
inner join critical using (place, known, paired)
group by place, known, paired
