-- One row per sentence, in order. Joined, they are the text as it was written.
select sentence, gap || text as text
from {{ sentences }}
order by sentence
