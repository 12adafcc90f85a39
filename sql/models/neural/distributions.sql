-- One row per context and outcome. A network keeps no counts.
select
    context,
    word,
{% if counts %}
    cast(null as bigint) as count,
    cast(null as bigint) as history_count,
{% endif %}
    probability
from {{ answers }}
