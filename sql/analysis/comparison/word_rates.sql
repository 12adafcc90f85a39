-- One row per word of each text, with its share of that text's words.
{% for counts in word_counts %}
{% if not loop.first %}
union all
{% endif %}
select {{ loop.index0 }} as side, word, count, count / sum(count) over () as rate
from {{ counts }}
{% endfor %}
