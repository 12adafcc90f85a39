-- One row per run of whole sentences with about `size` predictions. `lead_in` is an earlier
-- sentence, far enough back to fill the caches, or 0 where that is before the text's start.
with lengths as (
    select
        sentence,
        count(*) as predictions,
        count(case when word <> {{ UNK }} then 1 end) as known
    from {{ predictions }}
    group by sentence
),

offsets as (
    select
        sentence,
        floor((sum(predictions) over (order by sentence) - predictions) / {{ size }}) as block,
        sum(known) over (order by sentence) - known as known_before
    from lengths
),

lead_ins as (
    select
        sentence,
        block,
        max(sentence) over (
            order by known_before range between unbounded preceding and {{ lookback }} preceding
        ) as lead_in
    from offsets
)

select min(coalesce(lead_in, 0)) as lead_in, min(sentence) as opening, max(sentence) as closing
from lead_ins
group by block
order by block
