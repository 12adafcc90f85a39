-- One row per history, named as the n-gram one order down that it is. For pruning, it has the most
-- that any n-gram after it is worth.
select
{% for k in range(2, n) %}
    ngrams.h{{ k }} as h{{ k - 1 }},
{% endfor %}
    ngrams.h1 as word{% if with_worth %}, max(worth) as worth{% endif +%}
from {{ ngrams }} as ngrams
group by {{ history(n, "ngrams") }}
