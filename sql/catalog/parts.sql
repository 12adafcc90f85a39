-- One row per sentence in a part.
select {{ corpus }} as corpus, {{ part }} as part, sentence
from {{ subset }}
