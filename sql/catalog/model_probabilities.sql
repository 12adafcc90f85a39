-- One row per n-gram that a model stores.
select {{ model }} as model, n, history, word, count, probability, backoff
from {{ probabilities }}
