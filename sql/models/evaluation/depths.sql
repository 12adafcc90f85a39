-- One row per history at one order, with how many of its likeliest words must be found.
-- A longer history may push down every word that it has seen, so it needs that many more.
with asked as (
    select {{ history(n) }}, {{ guesses }} as depth from {{ predictions }} where h{{ n - 1 }} is not null
{% if above %}
    union all
    select {{ history(n) }}, depth + followers from {{ above }}
{% endif %}
),

deepest as (
    select {{ history(n) }}, max(depth) as depth from asked group by {{ history(n) }}
),

seen as (
    select {{ history(n) }}, count(word) as followers from {{ estimates }} group by {{ history(n) }}
)

select {{ history(n) }}, depth, coalesce(followers, 0) as followers
from deepest
left join seen using ({{ history(n) }})
