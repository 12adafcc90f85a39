-- The word's probability {% if in_turn %}at each order in turn, from the shortest history up{% else %}after the history{% endif %}.
{% from "models/smoothing/joining_orders.sql" import joined %}
{% set share %}max(share) filter (word = {{ word }}){% endset %}
{% set below = "(select probability from " ~ lower ~ ")" if lower else floor %}
select
{% if shown is not none %}
    {{ shown }} as word,
{% endif %}
    {{ joined(estimator.family, share, "max(handed_down)", below, estimator.unseen_weight) | sql }} as probability
from {{ estimates }} where history = [{{ history }}]
