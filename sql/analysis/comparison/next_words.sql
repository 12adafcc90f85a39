-- One row per common follower of a history in one text, with its share of all the followers.
select
    row_number() over (order by count desc, w{{ n }}) as rank,
    w{{ n }} as word,
    count,
    count / sum(count) over () as share
from {{ counts }}
{% if top %}
qualify rank <= {{ top }}
{% endif %}
