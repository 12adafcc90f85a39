-- One row per history, named as the n-gram one order down that it is.
select distinct
{% for k in range(2, n) %}
    ngrams.h{{ k }} as h{{ k - 1 }},
{% endfor %}
    ngrams.h1 as word
from {{ ngrams }} as ngrams
