-- One row per history of order n that a file gives a weight, from the lines one order down.
select
    entries.word as h1,
{% for k in range(2, n) %}
    entries.h{{ k - 1 }} as h{{ k }},
{% endfor %}
    power(10, log_backoff) as handed_down
from {{ entries }} as entries
where log_backoff <> 0
