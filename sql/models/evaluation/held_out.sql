-- One row per sentence, in a seeded order. The first few are held out; for the rest,
-- `tokens_so_far` is the size of a training sample that ends with it.
select
    sentence,
    place <= {{ held_out }} as is_held_out,
    sum(case when place > {{ held_out }} then tokens else 0 end) over (order by place) as tokens_so_far,
    tokens
from {{ places }}
inner join {{ sentences }} using (sentence)
