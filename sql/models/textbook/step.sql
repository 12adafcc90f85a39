-- Each word's probability at each order in turn, from the shortest history up.
{% from "models/smoothing/joining_orders.sql" import joined %}
{% set lower = "p" ~ (0 if estimator.is_single_order else n - 1) %}
{% set formula = joined(estimator.family, "share", "weights.handed_down", lower, estimator.unseen_weight) | sql %}
select below.*,
{% if counted %}
    coalesce(seen.{{ counted[0] }}, 0) as count,
    coalesce(weights.{{ counted[1] }}, 0) as history_count,
{% endif %}
{% if only_if %}
    case when {{ only_if }}
        then {{ formula | indent | sql }}
        else p{{ n - 1 }}
    end as p{{ n }}
{% else %}
    {{ formula }} as p{{ n }}
{% endif %}
from {{ below }} as below
left join {{ estimates }} as seen on seen.history = [{{ history }}] and seen.word = below.word
left join {{ weights }} as weights on weights.history = [{{ history }}]
