-- One row per pair: one text's model, on another's held-out sentences.
select
    trained_on,
    tested_on,
    perplexity,
    perplexity_known,
    coalesce(predictions, 0) as predictions,
    coalesce(oov, 0) as oov,
    training_tokens
from {{ pairs }}
left join {{ totals }} using (trained_on, tested_on)
order by place
