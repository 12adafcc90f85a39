-- One row per unit, as models/evaluation/unit_costs.sql has them, but each byte counts as a prediction.
with costs as (
    select sentence, -sum(ln(nullif(probability, 0))) as nats, min(probability) as least
    from {{ scored }}
    group by sentence
),

sums as (
    select unit, sum(bytes) as bytes, sum(nats) as nats, min(least) as least
    from costs
    inner join {{ sentence_bytes }} using (sentence)
    inner join {{ units }} using (sentence)
    group by unit
)

select {{ place }} as place, false as known, unit, bytes as predictions, nats
from sums
where (select min(least) from sums) > 0
