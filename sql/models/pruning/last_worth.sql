-- At most one row: the worth of the best n-gram for which there is no room, and how many others of
-- just that worth still fit.
with worths as (
{% for rows in orders %}
    {{ "" | sql if loop.first else "union all " | sql }}select worth from {{ rows }}
{% endfor %}
),

levels as (
    select worth, count(*) as tied, sum(count(*)) over (order by worth desc) as so_far
    from worths
    group by worth
)

select worth, cast({{ room }} - (so_far - tied) as bigint) as fitting
from levels
where so_far > {{ room }}
order by worth desc
limit 1
