-- One row per scored sentence. Scores that are not probabilities have no perplexity.
select
    document,
    sentence,
    text,
    predictions,
    oov,
    log10_probability,
    {% if not is_probability %}cast(null as double) as {% endif %}perplexity
from {{ totals }}
inner join {{ sentences }} using (sentence)
order by sentence
