-- One row per word that is among the `top` nearest in either text: first those of the first text.
-- A word that has no vector in a text has no similarity there.
{% macro ranked(rows) %}select word, similarity, row_number() over (order by similarity desc, word) as rank from {{ rows | sql }}{% endmacro %}
with own as (
    {{ ranked(nearest) | sql }}
),

other as (
    {{ ranked(nearest_against) | sql }}
)

select word, own.similarity, other.similarity as similarity_against
from own
full join other using (word)
{% if top %}
where own.rank <= {{ top }} or other.rank <= {{ top }}
order by if(own.rank <= {{ top }}, own.rank, {{ top }} + other.rank)
{% else %}
order by own.rank, other.rank
{% endif %}
