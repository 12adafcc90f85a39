-- Equal rows are one n-gram.
select {% if n > 1 %}concat_ws(' ', {{ columns }}){% else %}word{% endif %} as ngram,
    count(*) as count, count(*) * 1e6 / {{ size }} as per_million
from {{ shifted }}
{% set also = joiner("and") %}
{% macro clause() %}{{ (also() or "where") | sql }}{% endmacro %}
{% if whole %}
{{ clause() | sql }} {{ whole }}
{% endif %}
{% for word in after %}
{{ clause() | sql }} {{ columns[loop.index0] }} = {{ word }}
{% endfor %}
{% for column in columns[after | length:] if stop_words %}
{{ clause() | sql }} {{ column }} not in (from {{ stop_words }})
{% endfor %}
group by {{ columns }}
{% if min_count > 1 %}
having count(*) >= {{ min_count }}
{% endif %}
order by count desc, ngram
{% if top %}
limit {{ top }}
{% endif %}
