-- One row per seen n-gram, with the count that the estimator reads.
{% for order in orders %}
{% set named = loop.first %}
{% if not named %}union all {% endif %}select
{% if numbered %}
    {{ order.n }}{% if named %} as n{% endif %},
{% endif %}
    [{{ order.columns[:-1] }}]{% if named %} as history{% endif %},
    word,
{% if keeps_occurrences %}
    count{% if not adjusted %}(*){% endif %}{% if named %} as occurrences{% endif %},
{% endif %}
    {% if adjusted %}continuations, continuations{% else %}count(*){% endif %}{% if named %} as count{% endif +%}
from {{ order.rows }}
{% if order.whole %}
where {{ order.whole }}
{% endif %}
{% if not adjusted %}
group by {% if named %}history, word{% else %}{{ order.columns }}{% endif +%}
{% endif %}
{% endfor %}
