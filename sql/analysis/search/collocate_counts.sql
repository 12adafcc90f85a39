-- One row per word seen in the node's windows, with how often.
-- The left window is that of a match's first word, and the right that of its last.
{% set label = ("label, " if by_label else "") | sql %}
with ends as (
{% for way in {"left": ["back"], "right": ["ahead"], "both": ["back", "ahead"]}[side] %}
    select {{ label }}sentence, {{ ("opens" if way == "back" else "closes") | sql }} as position, {{ way == "back" }} as is_left
    from {{ nodes }}{{ comma(loop, " union all") }}
{% endfor %}
),

in_windows as (
    select
        {{ label }}if(
            is_left,
            [{{ series("back#", range(1, window + 1)) }}][:reach_back],
            [{{ series("ahead#", range(1, window + 1)) }}][:reach_ahead]
        ) as ids
    from {{ windows }}
    inner join ends using (sentence, position)
),

by_token as (
    select {{ label }}token, count(*) as count
    from (select {{ label }}unnest(ids) as token from in_windows) as seen
    group by all
)

select {{ label }}word{{ (", pos" if pos else "") | sql }}, cast(sum(count) as bigint) as count
from by_token
inner join {{ spellings }} as spellings using (token)
group by all
