-- One row per history, named as the n-gram one order down on whose line ARPA writes its weight.
select
{% for k in range(2, n) %}
    stored.h{{ k }} as h{{ k - 1 }},
{% endfor %}
    stored.h1 as word,
    max(handed_down) as backoff,
    count(stored.word) as followers
from {{ stored }} as stored
group by {{ history(n, "stored") }}
