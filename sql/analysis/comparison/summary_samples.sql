-- One row per measure and sample: the `total` of the measure there, and the `size` that divides it.
-- Diversity is the share of distinct words in a whole window. A window's first word gives its sample.
with types as (
    select distinct side, (place - 1) // cast({{ window }} as bigint) as number, rank from {{ words }}
),

windows as (
    select side, number * {{ window }} + 1 as opens, count(*) as types
    from types
    group by side, number
)

select side, 'length' as measure, sample, sum(length) as total, count(*) as size
from {{ lengths }}
group by side, sample
union all
select side, 'diversity', sample, sum(types), count(*) * {{ window }}
from windows
asof join {{ lengths }} as lengths using (side, opens)
where windows.opens + {{ window }} - 1 <= (select words from {{ sides }} as sides where sides.side = windows.side)
group by side, sample
