-- One row per prediction: the chain rule's factors, and their running product in each sentence.
with logs as (
    select
        *,
        case when probability > 0 then log10(probability) else cast('-inf' as double) end as log10_probability
    from {{ predictions }}
)

select
    document,
    sentence,
    position,
    word,
    probability,
    is_oov,
    matched as matched_order,
    log10_probability,
    sum(log10_probability) over (partition by sentence order by position) as log10_total
from logs
order by sentence, position
