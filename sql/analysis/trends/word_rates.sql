-- One row per word and point that has it, with the point's rank among the distinct places.
with counts as (
    select word, point, {{ ("count(*)" if by_position else "sum(count)") | sql }} as count
    from {{ tokens }} as tokens
    inner join {{ spellings }} as spellings using (token)
    inner join {{ points }} as points using (document{{ (", block" if by_position else "") | sql }})
    where {{ punctuation == "keep" }} or not is_punctuation
    group by word, point
),

ranked as (
    select
        point,
        words,
        dense_rank() over (order by place) - 1 as step,
        -- The points before it, less those after it.
        rank() over (order by place) - rank() over (order by place desc) as lead
    from {{ samples }}
)

select word, count, count / words as rate, step, lead
from counts
inner join ranked using (point)
qualify sum(count) over (partition by word) >= {{ fewest_uses }}
