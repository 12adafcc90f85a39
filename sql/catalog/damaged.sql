-- What stands for a damaged corpus or model, or a saved view that fails. It fails any query that does
-- not filter it out by `key`. Every other column is the error too, so that no filter lets DuckDB skip it.
select
{% for column in columns %}
    error({{ message }}) as {{ column }},
{% endfor %}
{% if key %}
    {{ name }} as {{ key | sql }}
{% endif %}
from range(1)
where error({{ message }})
