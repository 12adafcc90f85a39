-- One row per topic, or per group and topic: its share of the text, and its first words.
with totals as (
    select {{ "label, " | sql if labels else "" | sql }}topic, sum(millionths) / sum(tokens) / 1e6 as share
    from {{ shares }} as shares
{% if labels %}
    inner join {{ labels }} as labels using (document)
    where label is not null
{% endif %}
    group by all
)

select totals.*, words, stability
from totals
inner join {{ topics }} as topics using (topic)
order by {{ "try_cast(label as double), label, " | sql if labels else "" | sql }}topic
