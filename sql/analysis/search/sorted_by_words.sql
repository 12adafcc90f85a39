-- One row per match, with the alphabetical ranks of the words on one side of it, nearest first, up
-- to an edge.
{% set way = ("back" if is_left else "ahead") | sql %}
with alphabet as (
    select token, cast(dense_rank() over (order by strip_accents(lower(word)), word) as integer) as rank
    from {{ spellings }}
),

beside as (
    select matches.*, {{ series(way ~ "#", range(1, n + 1)) }}
    from {{ neighbours }} as neighbours
    inner join {{ matches }} as matches
{% if is_left %}
        on matches.sentence = neighbours.sentence and opens = position
{% else %}
        on last_sentence = neighbours.sentence and closes = position
{% endif %}
)

select
    beside.*,
    [
{% for k in range(1, n + 1) %}
        if({{ series(way ~ "# > 0", range(1, k + 1), " and ") }}, word{{ k }}.rank, 0){{ comma(loop) }}
{% endfor %}
    ] as sort_key
from beside
{% for k in range(1, n + 1) %}
left join alphabet as word{{ k }} on word{{ k }}.token = {{ way }}{{ k }}
{% endfor %}
