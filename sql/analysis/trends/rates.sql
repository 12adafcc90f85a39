-- One row per group, term and period, with a 95% interval on its rate.
-- After Korn and Graubard (1998): uses that come in bursts of d count as one event for each d, and
-- the events get a Poisson interval. A period's own few samples say little of d, so it is blended
-- with the term's over all periods. Weights below 0 cancel others, so those get an even interval.
{% macro gamma_quantile(shape, z) %}({{ shape | sql }}) * pow(greatest(1 - 1 / (9 * ({{ shape | sql }})) + {{ z }} / (3 * sqrt({{ shape | sql }})), 0), 3){% endmacro %}
{% set z = 1.959964 %}
with pooled as (
    select
        *,
        list_contains([{{ signed }}], term) as is_signed,
        greatest(scatter / chance, 1) as own_burst,
        -- A longer sample holds a longer burst.
        words / even_samples / (sum(words * words / even_samples) over of_term / sum(words) over of_term) as relative_length,
        sum(scatter) over of_term / sum(chance) filter (where samples > 1) over of_term as dispersion,
        1 + greatest(dispersion - 1, 0) * relative_length as usual_burst,
        greatest(least(even_samples + {{ prior - 1 }}, sum(greatest(least(using_samples, even_samples) - 1, 0)) over of_term), 3) as freedom,
        coalesce(sum(squares) over of_term / sum(uses) over of_term, 1) * unevenness as chance_of_one
    from {{ scatters }}
    window of_term as (partition by term)
),

events as (
    select
        *,
        -- Student's t over the normal quantile, by the series of Cornish and Fisher.
        1 + 1.2103647 / freedom + 1.4400768 / pow(freedom, 2) + 1.3040298 / pow(freedom, 3) as caution,
        (own_burst * using_samples + usual_burst * {{ prior }}) / (using_samples + {{ prior }}) as blended,
        -- Samples that vary less than chance would have them need less of that caution.
        greatest(blended * caution * caution * least(dispersion, 1), caution) as burst,
        burst * if(total > 0, chance / total, sqrt(chance_of_one * unevenness)) as event_weight,
        greatest(total, 0) / event_weight as events,
        1e6 * event_weight / words as per_event,
        1e6 * {{ z }} * sqrt(burst * (coalesce(chance, 0) + chance_of_one)) / words as margin
    from pooled
)

select
{% if is_grouped %}
    label,
{% endif %}
    [{{ names }}][term + 1] as term,
    period,
    {{ ("count" if is_weighted else "uses") | sql }} as count,
    words,
    1e6 * total / words as per_million,
    case
        when is_signed then per_million - margin
        when uses = 0 then 0
        else least({{ gamma_quantile("events + 0.4", -z) | sql }} * per_event, per_million)
    end as low,
    case
        when is_signed then per_million + margin
        else least({{ gamma_quantile("events + 0.6", z) | sql }} * per_event, {{ ("null" if is_weighted else "greatest(1e6, per_million)") | sql }})
    end as high,
    documents
{% if citations %}
    , citation
{% endif %}
{% if is_weighted %}
    , uses
{% endif %}
from events
{% if citations %}
left join {{ citations }} as cited using (period)
{% endif %}
order by try_cast(label as double), label, events.term, place
