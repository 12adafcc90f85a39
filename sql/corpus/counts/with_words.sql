-- N-grams with words in place of their ids.
select
{% if labels %}
    labels.label,
{% endif %}
{% for k in range(1, n + 1) %}
    type{{ k }}.word as w{{ k }},
{% endfor %}
    ngrams.* exclude ({{ words(n) }}{% if labels %}, label_number{% endif %})
from {{ ngrams }} as ngrams
{% if labels %}
inner join {{ labels }} as labels on labels.document = ngrams.label_number
{% endif %}
{% for k in range(1, n + 1) %}
left join {{ types }} as type{{ k }} on type{{ k }}.id = ngrams.w{{ k }}
{% endfor %}
