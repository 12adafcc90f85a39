-- One row per measure and unit: its predictions, and what they cost in nats.
-- An impossible prediction leaves a measure with no interval, so its rows are left out.
with costs as (
    select unit, word <> {{ UNK }} as is_known, probability, -ln(nullif(probability, 0)) as nats
    from {{ scored }}
    inner join {{ units }} using (sentence)
),

sums as (
    select known, unit, count(*) as predictions, sum(nats) as nats, min(probability) as least
    from costs
    inner join (values (false), (true)) as measures (known) on is_known or not known
    group by known, unit
)

select {{ place }} as place, known, unit, predictions, nats
from sums
qualify min(least) over (partition by known) > 0
