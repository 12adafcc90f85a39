-- One row per word seen in the node's windows, with how often.
{% set label = ("label, " if by_label else "") | sql %}
with by_token as (
    select {{ label }}token, count(*) as count
    from (select {{ label }}unnest(ids) as token from {{ node_windows }}) as seen
    group by all
)

select {{ label }}word{{ (", pos" if pos else "") | sql }}, cast(sum(count) as bigint) as count
from by_token
inner join {{ spellings }} as spellings using (token)
group by all
