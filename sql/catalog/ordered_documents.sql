-- One row per document, in order. A column on whose type the corpora disagree becomes text.
select *
{% if as_text %}
    replace ({% for column in as_text %}cast({{ column }} as varchar) as {{ column }}{{ comma(loop) }}{% endfor %})
{% endif %}
from {{ documents }}
order by document
