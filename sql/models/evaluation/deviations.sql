-- One row per series and unit: its share of the predictions as `size`, and as `total` how far it pulls
-- the mean cost.
-- A paired series is a model's pull less the first model's, so what they have in common cancels.
with own as (
    select
        place,
        known,
        unit,
        predictions / sum(predictions) over whole as weight,
        (nats - predictions * sum(nats) over whole / sum(predictions) over whole)
        / sum(predictions) over whole as pull
    from {{ costs }}
    window whole as (partition by place, known)
)

select place, known, false as paired, unit, weight as size, pull as total from own
{% if paired %}
union all
select own.place, known, true, unit, own.weight, own.pull - first.pull
from own
inner join own as first using (known, unit)
where first.place = {{ first }} and own.place in ({{ paired }})
{% endif %}
