-- One row per prediction, with its probability. `matched` counts it and the tokens read before it.
select sentence, position, word, matched, probability
from {{ answers }}
