-- One row per outcome after a history, seen or not.
select word, count, history_count, probability
from {{ distribution }}
