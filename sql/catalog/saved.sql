-- One row per row of a saved table, with the types that its query gave. Parquet lacks some of them.
select
{% for name, kind in columns %}
    cast({{ name }} as {{ kind }}) as {{ name }}{{ comma(loop) }}
{% endfor %}
from {{ files }}
