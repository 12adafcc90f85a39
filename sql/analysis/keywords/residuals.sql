-- How far each n-gram's count in the samples is from what its overall rate predicts:
-- (x - μ) / sqrt(μ + φ μ²), where φ is how much more it varies than chance would make it.
-- Residuals are whole numbers of 32nds, so that equal ones are handled together and sums are exact.
-- A row with a null side says that `samples` of all the samples have that residual. A row with a
-- side has the sum of that side's residuals.
{% macro residual(count, size) %}cast(32 * ({{ count | sql }} - rate * {{ size | sql }}) / sqrt(rate * {{ size | sql }} * (1 + burst * rate * {{ size | sql }})) as integer){% endmacro %}
with own_uses as not materialized (
    select item, side, count, size, band_size
    from {{ uses }} as uses
    inner join (select distinct item, {{ words(n) }} from {{ candidates }}) as items using ({{ words(n) }})
    inner join {{ bands }} as bands using (side, sample)
),

fits as (
    select
        item,
        sum(count) / any_value(words) as rate,
        rate * rate * any_value(squares) as expected_squares,
        greatest(0, (sum(cast(count as bigint) * count) - 2 * rate * sum(count * size) - sum(count)) / expected_squares + 1) as burst
    from own_uses
    cross join (select sum(size) as words, sum(size * size) as squares from {{ bands }}) as whole
    group by item
),

-- Every sample is first taken to lack the n-gram. One that has it then gives that residual back.
present as (
    select item, side, {{ residual("count", "size") | sql }} as residual, {{ residual("0", "band_size") | sql }} as if_absent
    from own_uses
    inner join fits using (item)
),

side_bands as (
    select side, band_size, count(*) as samples from {{ bands }} group by side, band_size
),

spread as (
    select item, {{ residual("0", "band_size") | sql }} as residual, samples
    from fits
    cross join (select band_size, count(*) as samples from {{ bands }} group by band_size) as all_bands
    union all
    select item, residual, 1 from present
    union all
    select item, if_absent, -1 from present
),

summed as (
    select item, side, samples * {{ residual("0", "band_size") | sql }} as residual
    from {{ candidates }}
    inner join fits using (item)
    inner join side_bands using (side)
    union all
    select item, side, residual - if_absent from present
    semi join {{ candidates }} using (item, side)
)

select item, null as side, cast(residual as bigint) as residual, cast(sum(samples) as integer) as samples
from spread
group by item, residual
having sum(samples) > 0
union all
select item, side, cast(sum(residual) as bigint), null from summed group by item, side
