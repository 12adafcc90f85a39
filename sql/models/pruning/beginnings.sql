-- One row per history, named as the n-gram one order down that it is, with the most that any n-gram
-- after it is worth.
select
{% for k in range(2, n) %}
    ngrams.h{{ k }} as h{{ k - 1 }},
{% endfor %}
    ngrams.h1 as word,
    max(worth) as worth
from {{ ngrams }} as ngrams
group by {{ history(n, "ngrams") }}
