-- One row per prediction, with each cache's probability beside the models'.
-- A cache that has not seen the history uses the first model's probability.
select
{% for place in caches %}
    coalesce(cast(hits{{ place }} as double) / nullif(chances{{ place }}, 0), p1) as p{{ place }},
{% endfor %}
    counted.*
from {{ counted }} as counted
