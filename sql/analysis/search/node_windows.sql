-- One row per node and side, with the tokens in that window, the nearest first.
-- The left window is that of a match's first word, and the right that of its last.
with ends as (
{% for way in {"left": ["back"], "right": ["ahead"], "both": ["back", "ahead"]}[side] %}
    select *, {{ ("opens" if way == "back" else "closes") | sql }} as position, {{ way == "back" }} as is_left
    from {{ nodes }}{{ comma(loop, " union all") }}
{% endfor %}
)

select
    ends.*,
    if(
        is_left,
        [{{ series("back#", range(1, window + 1)) }}][:reach_back],
        [{{ series("ahead#", range(1, window + 1)) }}][:reach_ahead]
    ) as ids
from {{ windows }} as windows
inner join ends using (sentence, position)
