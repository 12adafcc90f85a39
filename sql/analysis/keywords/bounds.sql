-- One row per candidate, with B: the log of a bound on the chance that n samples, drawn from all N
-- without replacement, have z-scores that sum to S or more. With π = n / N, B is the least of
--     Σ ln(1 - π + π exp(t z + u)) - t S - u n.
-- Newton's method finds it. A step that gains nothing is tried again, a quarter as long.
with moments as (
    select
        item,
        sum(samples) as all_samples,
        sum(samples * residual) / all_samples as mean,
        sqrt(greatest(sum(samples * residual * residual) / all_samples - mean * mean, 0)) as deviation
    from {{ residuals }}
    where side is null
    group by item
),

z_scores as materialized (
    select item, samples, (residual - mean) / deviation as z
    from {{ residuals }}
    inner join moments using (item)
    where side is null and deviation > 0
),

-- An n-gram whose residuals lean one way and whose counts lean the other gets no bound.
tests as materialized (
    select item, side, direction, n, n / all_samples as share, direction * (residual - n * mean) / deviation as total
    from {{ candidates }}
    inner join {{ residuals }} using (item, side)
    inner join moments using (item)
    inner join (select side, count(*) as n from {{ sizes }} group by side) as sides using (side)
    where deviation > 0 and total > 0
),

steps as (
    with recursive newton as (
        select
            item, side, direction, n, share, total,
            0 as step, 0e0 as bound, 0e0 as t, 0e0 as u, least(total / (n * (1 - share)), {{ steepest / 4 }}) as dt, 0e0 as du, true as goes_on
        from tests
        union all (
            with tilted as (
                select
                    item,
                    side,
                    samples,
                    direction * z as x,
                    (t + dt) * x + u + du + ln(share / (1 - share)) as log_odds,
                    exp(-abs(log_odds)) as small,
                    if(log_odds > 0, 1, small) / (1 + small) as chance,
                    samples * small / ((1 + small) * (1 + small)) as variance
                from z_scores
                inner join (select * from newton where goes_on) as open using (item)
            ),

            sums as (
                select
                    item,
                    side,
                    sum(samples * (greatest(log_odds, 0) + ln(1 + small))) as cumulant,
                    sum(samples * chance * x) as mean_t,
                    sum(samples * chance) as mean_u,
                    sum(variance * x * x) + 1e-9 as tt,
                    sum(variance * x) as tu,
                    sum(variance) + 1e-9 as uu
                from tilted
                group by item, side
            ),

            tried as (
                select
                    *,
                    cumulant + n / share * ln(1 - share) - (t + dt) * total - (u + du) * n as reached,
                    reached < bound as gains,
                    total - mean_t as slope_t,
                    n - mean_u as slope_u,
                    least(greatest((uu * slope_t - tu * slope_u) / (tt * uu - tu * tu), -(t + dt)), {{ steepest }} - t - dt) as next_dt,
                    (slope_u - tu * next_dt) / uu as next_du
                from sums
                inner join newton using (item, side)
            )

            select
                item, side, direction, n, share, total,
                step + 1,
                least(reached, bound),
                if(gains, t + dt, t),
                if(gains, u + du, u),
                if(gains, next_dt, dt / 4),
                if(gains, next_du, du / 4),
                step < {{ most_steps }} and not (gains and slope_t * next_dt + slope_u * next_du < {{ tolerance }})
            from tried
        )
    )

    select * from newton
)

select item, side, round(bound, 6) as bound from steps where not goes_on
