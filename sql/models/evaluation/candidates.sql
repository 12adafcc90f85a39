-- One row per history and word that can be among its likeliest: those that it has seen, and
-- enough of the likeliest one order down.
with places as (
    select *, unnest(range(1, depth + followers + 1)) as guess from {{ depths }}
)

select {{ history(n) }}, depth, word
from {{ depths }}
inner join {{ estimates }} using ({{ history(n) }})
where word is not null
union
select {{ history(n) }}, depth, word
from places
inner join {{ lower }} using ({% if lower_has_history %}{{ history(n - 1) }}, {% endif %}guess)
