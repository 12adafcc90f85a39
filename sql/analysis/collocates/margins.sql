-- One row per word: its frequency, the places in its windows, and the windows that it stands in.
select
    id,
    count(*) as frequency,
{% if side == "both" %}
    cast(sum(reach_back + reach_ahead) as double) as as_node,
    as_node as as_collocate
{% else %}
    cast(sum(reach_{{ ("back" if side == "left" else "ahead") | sql }}) as double) as as_node,
    cast(sum(reach_{{ ("ahead" if side == "left" else "back") | sql }}) as double) as as_collocate
{% endif %}
from {{ windows }}
group by id
