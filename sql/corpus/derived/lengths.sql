-- One row per sentence, in order: its document, and how many tokens it has.
select document, tokens
from {{ sentences }}
order by sentence
