-- One row per word and sample that has it, with the sample's rank among the distinct periods.
with counts as (
    select word, sample, count(*) as count
    from {{ running }}
    inner join {{ spellings }} as spellings using (token)
    group by word, sample
),

ranked as (
    select
        sample,
        words,
        dense_rank() over (order by place) - 1 as step,
        -- The samples before it, less those after it.
        rank() over (order by place) - rank() over (order by place desc) as lead
    from {{ samples }}
)

select word, count, count / words as rate, step, lead
from counts
inner join ranked using (sample)
qualify sum(count) over (partition by word) >= {{ fewest_uses }}
