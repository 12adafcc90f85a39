-- One row per sentence that has a word, with their number.
select side, sentence, count(*) as length
from {{ words }}
group by side, sentence
