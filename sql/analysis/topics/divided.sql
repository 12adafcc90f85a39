-- One row per topic and cell: the topic's share of the cell's text, and a 95% interval on it.
select
{% if by_label %}
    label,
{% endif %}
    topic,
{% if by_period %}
    period,
{% endif %}
    ratio as share,
    words,
    stability,
    if(ratio < margin, 0, ratio - margin) as low,
    if(ratio + margin > 1, 1, ratio + margin) as high
{% if citations %}
    , citation
{% endif %}
from {{ margins }} as margins
inner join {{ topics }} as topics using (topic)
{% if citations %}
left join {{ citations }} as cited using (period)
{% endif %}
order by try_cast(label as double), label, topic, place, period
