-- One row per prediction, with its probability.
select sentence, position, word, matched_{{ n }} as matched, probability_{{ n }} as probability
from {{ steps }}
