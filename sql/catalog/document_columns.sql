-- Some columns of a corpus's documents, with or without its rows.
select
{% for column in columns %}
{% if column in as_text %}
    cast({{ column }} as varchar) as {{ column }}{{ comma(loop) }}
{% else %}
    {{ column }}{{ comma(loop) }}
{% endif %}
{% endfor %}
from {{ documents }}
where {{ has_rows }}
