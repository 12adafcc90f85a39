-- One row per outcome after a history, seen or not.
select vocabulary.word, count, history_count, probability
from {{ outcomes }} as outcomes
inner join {{ vocabulary }} as vocabulary on vocabulary.id = outcomes.word
