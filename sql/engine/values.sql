-- A small table of literal values.
select
{% for name, kind in columns %}
    cast(c{{ loop.index }} as {{ kind }}) as {{ name }}{{ comma(loop) }}
{% endfor %}
from (
    values
{% for row in rows or [[none] * columns | length] %}
    ({{ row }}){{ comma(loop) }}
{% endfor %}
) as listed ({{ series("c#", range(1, columns | length + 1)) }})
{% if not rows %}
where false
{% endif %}
