-- One row per token and sentence end, as they are stored, but numbered by analysis and not by form.
select sentence, position, cast(analysis as integer) as token
from {{ annotated }} as own
inner join {{ analyses }} as known
    on known.token = own.token
{% for name in ["tagged_lemma", "pos", "tag"] | map("sql") %}
    and known.{{ name }} is not distinct from own.{{ name }}
{% endfor %}
union all
select sentence, position, token from {{ tokens }} where token = 0
