-- One row per group, topic and period: the topic's share of the period's text. Its 95% interval is
-- that of a ratio, from how the period's samples scatter about it, and needs three of them.
with by_sample as (
    select
        {{ "label" | sql if labels else "'' as label" | sql }},
        topic,
        period,
        min(place) as place,
        sum(tokens) as tokens,
        sum(millionths) / 1e6 as own,
        sum(sum(millionths)) over of_period / sum(sum(tokens)) over of_period / 1e6 as share
    from {{ shares }} as shares
    inner join {{ periods }} as periods using (document)
    inner join (select document, work from {{ works }}) as works using (document)
{% if labels %}
    inner join {{ labels }} as labels using (document)
    where label is not null
{% endif %}
    group by {{ "label, " | sql if labels else "" | sql }}topic, period, work
    window of_period as (partition by {{ "label, " | sql if labels else "" | sql }}topic, period)
),

scatters as (
    select
        label,
        topic,
        period,
        min(place) as place,
        share,
        count(*) as samples,
        if(samples >= 3, samples - 1, null) as freedom,
        sqrt(sum(cast(pow(own - share * tokens, 2) as decimal(38, 9))) * samples / freedom) / sum(tokens) as standard_error
    from by_sample
    group by label, topic, period, share
),

margins as (
    -- Student's t, by the series of Cornish and Fisher.
    select *, standard_error * (1.959964 + 2.372271 / freedom + 2.822499 / pow(freedom, 2) + 2.555850 / pow(freedom, 3)) as margin
    from scatters
)

select
{% if labels %}
    label,
{% endif %}
    topic,
    period,
    share,
    if(share < margin, 0, share - margin) as low,
    if(share + margin > 1, 1, share + margin) as high,
    samples,
    words
from margins
inner join {{ topics }} as topics using (topic)
order by try_cast(label as double), label, topic, place, period
