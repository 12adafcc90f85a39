-- A branch of a union that has no rows while the catalog is current, and else fails the query.
-- Every column is the error too, so that no filter on one lets DuckDB skip the branch.
select
{% for column in columns %}
    lmsql_stale() as {{ column }}{{ comma(loop) }}
{% endfor %}
from catalog_status
where case
    when not is_current then lmsql_stale()
{% if logs %}
    when (select count(*) from glob({{ logs }})) <> {{ log_count }} then lmsql_stale()
{% endif %}
    else false
end
