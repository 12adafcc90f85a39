-- One row per prediction, with its word's place among the network's first guesses, if it has one.
select sentence, position, case when likelier < {{ most }} and word <> {{ UNK }} then likelier + 1 end as guess
from {{ answers }}
