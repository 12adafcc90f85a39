-- One row for each of the passages in which a topic weighs most, in each group if there are any.
-- A short passage resembles a topic by chance more easily, so it counts for less.
select
{% if labels %}
    label,
{% endif %}
    topic,
    millionths / tokens / 1e6 as share,
    document,
    passage as sentence,
    row_number() over (
        partition by {{ "label, " | sql if labels else "" | sql }}topic
        order by weight * sqrt(least(tokens / {{ size }}, 1)) desc, passage
    ) as rank
from {{ shares }} as shares
{% if labels %}
inner join {{ labels }} as labels using (document)
{% endif %}
where weight > 0{{ " and label is not null" | sql if labels else "" | sql }}
{% if top %}
qualify rank <= {{ top }}
{% endif %}
