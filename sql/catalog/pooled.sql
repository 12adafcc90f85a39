-- One table of several corpora, renumbered so that no two share a number. Token 0 stays 0.
select * replace (
{% for column in columns | map("sql") %}
    if({{ column }} = 0, 0, {{ column }} + [{{ offsets }}][cast(file_index as integer) + 1]::bigint) as {{ column }}{{ comma(loop) }}
{% endfor %}
)
from {{ files }}
