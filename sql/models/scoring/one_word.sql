-- One row: the probability of a word, which is 0 outside a closed vocabulary.
select {{ word }} as word, coalesce(max(probability), 0) as probability
from {{ outcomes }} as outcomes
where outcomes.word = {{ id }}
