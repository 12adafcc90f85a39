-- One row per common follower of a history in one text, with its share of all the followers.
with followers as (
    select
        row_number() over (order by count desc, w{{ n }}) as rank,
        w{{ n }} as word,
        count,
        count / sum(count) over () as share
    from {{ counts }}
)

select [{{ place }}, rank] as place, {{ text }} as text, rank, word, count, share
from followers
{% if top %}
where rank <= {{ top }}
{% endif %}
