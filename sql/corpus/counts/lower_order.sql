-- One row per n-gram, from the order above, with its count and its continuation count.
{% from "models/smoothing/continuation_counts.sql" import count_continuations %}
select
{% if n == 1 %}
    0 as h0,
{% endif %}
    {{ ngram(n) }},
    cast(sum(count) as bigint) as count,
    {{ count_continuations(n) | trim | sql }} as adjusted
from {{ above }}
group by {{ ngram(n) }}
