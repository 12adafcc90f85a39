-- One row per component and outcome after one history.
{% for component in components %}
{% if not loop.first %}
union all
{% endif %}
select
    {{ loop.index }} as place,
    {{ component.name }} as component,
    {{ component.weight }} as weight,
    word,
    p{{ loop.index }} as probability
from {{ probabilities }}
{% endfor %}
