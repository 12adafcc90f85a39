-- One row per outcome after one context, in words.
select vocabulary.id, vocabulary.word, count, history_count, probability
from {{ outcomes }} as outcomes
inner join {{ vocabulary }} as vocabulary on vocabulary.id = outcomes.word
