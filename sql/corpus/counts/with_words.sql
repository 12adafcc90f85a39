-- N-grams with words in place of their ids.
select
{% for k in range(1, n + 1) %}
    type{{ k }}.word as w{{ k }},
{% endfor %}
    ngrams.* exclude ({{ words(n) }})
from {{ ngrams }} as ngrams
{% for k in range(1, n + 1) %}
left join {{ types }} as type{{ k }} on type{{ k }}.id = ngrams.w{{ k }}
{% endfor %}
