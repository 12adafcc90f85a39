-- One row per scored document. `text` is its first sentence.
with openings as (
    select document, arg_min(text, sentence) as text from {{ sentences }} group by document
)

select
    document,
    id,
    text,
    predictions,
    oov,
    log10_probability,
    case when {{ is_probability }} then perplexity end as perplexity
from {{ totals }}
inner join {{ documents }} as documents using (document)
inner join openings using (document)
order by document
