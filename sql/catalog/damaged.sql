-- A view's branch for a damaged corpus or model. It fails any query that does not filter it out by
-- name. Every other column is the error too, so that no filter on one lets DuckDB skip the branch.
select
{% for column in columns %}
    error({{ message }}) as {{ column }},
{% endfor %}
    {{ name }} as {{ key | sql }}
from range(1)
where error({{ message }})
