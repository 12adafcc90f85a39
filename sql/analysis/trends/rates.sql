-- One row per term and period, with a 95% interval on its rate.
-- After Korn and Graubard (1998): uses that come in bursts of d count as one event for each d, and
-- the events get a Poisson interval. A period's own few samples say little of d, so it is blended
-- with the term's over all periods.
{% macro gamma_quantile(shape, z) %}({{ shape | sql }}) * pow(greatest(1 - 1 / (9 * ({{ shape | sql }})) + {{ z }} / (3 * sqrt({{ shape | sql }})), 0), 3){% endmacro %}
{% set z = 1.959964 %}
with pooled as (
    select
        *,
        greatest(scatter / count, 1) as own_burst,
        -- A longer sample holds a longer burst.
        words / samples / (sum(words) over of_term / sum(samples) over of_term) as relative_length,
        greatest(sum(scatter) over of_term / sum(count) filter (where samples > 1) over of_term - 1, 0) as excess,
        1 + excess * relative_length as usual_burst,
        greatest(least(samples + {{ prior - 1 }}, sum(greatest(using_samples - 1, 0)) over of_term), 4) as freedom
    from {{ scatters }}
    window of_term as (partition by term)
),

events as (
    select
        *,
        -- Student's t over the normal quantile, by the series of Cornish and Fisher.
        1 + 1.2103647 / freedom + 1.4400768 / pow(freedom, 2) + 1.3040298 / pow(freedom, 3) as caution,
        (own_burst * using_samples + usual_burst * {{ prior }}) / (using_samples + {{ prior }}) * caution * caution as burst,
        count / burst as events,
        1e6 * burst / words as per_event
    from pooled
)

select
    [{{ names }}][term + 1] as term,
    period,
    count,
    words,
    1e6 * count / words as per_million,
    if(count = 0, 0, least({{ gamma_quantile("events + 0.4", -z) | sql }}, events) * per_event) as low,
    least({{ gamma_quantile("events + 0.6", z) | sql }} * per_event, greatest(1e6, per_million)) as high,
    documents
{% if citations %}
    , citation
{% endif %}
from events
{% if citations %}
left join (
    select period, any_value(citation) as citation
    from {{ periods }}
    inner join {{ citations }} using (document)
    group by period
    having count(*) = 1
) as cited using (period)
{% endif %}
order by events.term, place
