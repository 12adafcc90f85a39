-- The shift: each word beside those before it, of which h1 is the nearest.
{% set along %}(partition by sentence order by position{% if boundaries %} nulls last{% endif %}){% endset %}
{% set is_named = n > 2 or (boundaries and n > 1) %}
select
{% for k in range(n - 1, 0, -1) %}
    lag(word, {{ k }}{% if boundaries %}, '<BOS>'{% endif %}) over {{ ("along" if is_named else along) | sql }} as h{{ k }},
{% endfor %}
    word
from {{ words }}
{% if is_named %}
window along as {{ along | sql }}
{% endif %}
{% if has_gaps %}
{% if n > 1 %}qualify{% else %}where{% endif %} word is not null
{% endif %}
