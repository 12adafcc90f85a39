-- One row per match and side of it that is counted, with the ids in that window.
-- The left window is that of its first word, and the right that of its last.
with ends as (
{% for way in {"left": ["back"], "right": ["ahead"], "both": ["back", "ahead"]}[side] %}
    select sentence, {{ ("opens" if way == "back" else "closes") | sql }} as position, {{ way == "back" }} as is_left
    from {{ matches }}{{ comma(loop, " union all") }}
{% endfor %}
)

select
    if(
        is_left,
        [{{ series("back#", range(1, window + 1)) }}][:reach_back],
        [{{ series("ahead#", range(1, window + 1)) }}][:reach_ahead]
    ) as ids
from {{ windows }}
inner join ends using (sentence, position)
