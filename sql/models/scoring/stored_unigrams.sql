-- One row per word and symbol. <BOS> is never predicted, and is here for what it hands down.
select
    id as word,
    coalesce(occurrences_1, {{ 0 if counted else none }}) as occurrences,
    coalesce(probability_1, 0) as probability
from {{ vocabulary }}
left join {{ unigrams }} as unigrams on unigrams.word = id
