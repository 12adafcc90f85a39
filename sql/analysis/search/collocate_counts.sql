-- One row per word seen in the node's windows, with how often.
-- The left window is that of a match's first word, and the right that of its last.
with ends as (
{% for way in {"left": ["back"], "right": ["ahead"], "both": ["back", "ahead"]}[side] %}
    select sentence, {{ ("opens" if way == "back" else "closes") | sql }} as position, {{ way == "back" }} as is_left
    from {{ matches }}{{ comma(loop, " union all") }}
{% endfor %}
),

in_windows as (
    select
        if(
            is_left,
            [{{ series("back#", range(1, window + 1)) }}][:reach_back],
            [{{ series("ahead#", range(1, window + 1)) }}][:reach_ahead]
        ) as ids
    from {{ windows }}
    inner join ends using (sentence, position)
)

select id, count(*) as count
from (select unnest(ids) as id from in_windows) as seen
group by id
