-- One row per item. A group has a label if all its documents agree on one.
select
    item,
{% if by_group %}
    any_value(group_name) as id,
    any_value(group_name) as citation,
    {{ ("if(count(distinct label) = 1, min(label), null)" if is_labelled else "any_value(group_name)") | sql }} as label
from {{ numbered }}
group by item
{% else %}
    id,
    citation,
    label,
    document as own_document
from {{ numbered }}
{% endif %}
