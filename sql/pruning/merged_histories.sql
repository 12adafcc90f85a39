-- One row per history of a merged model: how often it comes. Components with counts know that.
-- For the others, the history's probability stands in.
with counted as (
    select {{ history(n) }}, sum(frequency) as frequency
    from {{ estimates }}
    group by {{ history(n) }}
)

{% if chances %}
select {{ history(n) }}, frequency + {{ uncounted }} * coalesce(chance, 0) as frequency
from counted
left join {{ chances }} using ({{ history(n) }})
{% else %}
select * from counted
{% endif %}
