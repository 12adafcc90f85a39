-- One row per token number that may meet some condition, with which. A null test may go either way.
select
{% for condition in conditions %}
    coalesce({{ condition }}, true) as meets{{ loop.index }},
{% endfor %}
    cast(token as bigint) as token
from {{ tested }}
where {{ series("meets#", range(1, conditions | length + 1), " or ") }}
