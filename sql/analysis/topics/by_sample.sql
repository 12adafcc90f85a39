-- One row per topic and sample of each cell, which is a group, a period or both: the `total` that
-- the topic has of the sample's `size`.
select
    {{ ("label" if labels else "'' as label") | sql }},
    {{ ("period, place" if periods else "0 as period, 0 as place") | sql }},
    topic,
    sum(millionths) as total,
    1000000 * sum(tokens) as size
from {{ shares }} as shares
inner join (select document, work from {{ works }}) as works using (document)
{% if periods %}
inner join {{ periods }} as periods using (document)
{% endif %}
{% if labels %}
inner join {{ labels }} as labels using (document)
where label is not null
{% endif %}
group by label, period, place, topic, work
