-- One row per held-out prediction, with each order's relative frequency and the bucket of its
-- history's count, which is null if the history was never seen.
select
{% for n in range(1, order + 1) %}
    coalesce(count_{{ n }} / history_count_{{ n }}, 0) as frequency_{{ n }},
    cast(floor(log2(history_count_{{ n }} + 0.5e0)) as integer) as bucket_{{ n }},
{% endfor %}
    probability_0
from {{ steps }}
where probability_0 > 0
