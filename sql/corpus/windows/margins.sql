-- One row per word: its frequency, and the places in all its windows on each side.
with by_token as (
    select
{% if labels %}
        label,
{% endif %}
        token,
        sum(count) as frequency,
        sum(count * least(reach_back, {{ window }})) as back,
        sum(count * least(reach_ahead, {{ window }})) as ahead
    from {{ reaches }} as reaches
{% if labels %}
    inner join {{ labels }} as labels using (document)
{% endif %}
    group by all
)

select
    {{ ("label, " if labels else "") | sql }}word{{ (", pos" if by_pos else "") | sql }},
    cast(sum(frequency) as bigint) as frequency,
    cast(sum(back) as bigint) as back,
    cast(sum(ahead) as bigint) as ahead
from by_token
inner join {{ spellings }} as spellings using (token)
group by all
