-- One row per word of a corpus, beside those before it. `place` counts words up to this one.
select
{% for k in range(1, n) %}
    lag(word, {{ k }}) over () as back{{ k }},
{% endfor %}
    word as back0,
    row_number() over () as place,
    lag(sentence, {{ n - 1 }}) over () as first_sentence,
    sentence,
    position
from {{ stream }}
