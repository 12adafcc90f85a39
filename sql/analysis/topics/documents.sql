-- One row per document and topic, with the topic's share of the document. With `top`, only the largest.
with totals as (
    select document, topic, sum(millionths) / sum(tokens) / 1e6 as share
    from {{ shares }}
    group by document, topic
{% if top %}
    qualify row_number() over (partition by document order by share desc, topic) <= {{ top }}
{% endif %}
)

select {{ "label, " | sql if labels else "" | sql }}document, id, topic, share
from totals
inner join {{ documents }} as documents using (document)
{% if labels %}
inner join (select document, label from {{ labels }} where label is not null) as labels using (document)
{% endif %}
order by document, topic
