-- One row per match, with the ids of the words on one side of it, nearest first, up to an edge.
{% set way = ("back" if is_left else "ahead") | sql %}
select
    matches.*,
    [
{% for k in range(1, n + 1) %}
        if({{ series(way ~ "# > 0", range(1, k + 1), " and ") }}, {{ way }}{{ k }}, 0){{ comma(loop) }}
{% endfor %}
    ] as sort_key
from {{ neighbours }} as neighbours
inner join {{ matches }} as matches
{% if is_left %}
    on matches.sentence = neighbours.sentence and opens = position
{% else %}
    on last_sentence = neighbours.sentence and closes = position
{% endif %}
