-- One row per document that has a sentence: where it lies, and how long it is.
select
    document,
    min(sentence) as first_sentence,
    max(sentence) as last_sentence,
    count(*) as sentences,
    cast(sum(tokens) as bigint) as tokens
from {{ sentences }}
group by document
