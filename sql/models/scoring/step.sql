-- One row per prediction, carried up one order. Every estimator is scored by this query.
-- `matched` is the highest order so far that has seen the n-gram.
{% from "models/smoothing/joining_orders.sql" import joined %}
{% set below = ("below.probability_" ~ (n - 1)) | sql %}
select
    below.*,
{% if detailed %}
    seen.count as count_{{ n }},
    seen.occurrences as occurrences_{{ n }},
    seen.share as share_{{ n }},
    weights.history_count as history_count_{{ n }},
    weights.history_occurrences as history_occurrences_{{ n }},
    weights.handed_down as handed_down_{{ n }},
{% endif %}
    case when seen.share is null then matched_{{ n - 1 }} else {{ n }} end as matched_{{ n }},
{% if family != "single-order" %}
    {{ joined(family, "seen.share", "weights.handed_down", below) | sql }} as probability_{{ n }}
{% else %}
    -- Only the longest history at hand is used.
    case
        when below.h{{ n - 1 }} is null then {{ below }}
        else {{ joined(family, "seen.share", "weights.handed_down", "probability_0", unseen_weight) | indent | sql }}
    end as probability_{{ n }}
{% endif %}
from {{ lower }} as below
left join {{ estimates }} as seen using ({{ history(n) }}, word)
left join {{ weights }} as weights using ({{ history(n) }})
