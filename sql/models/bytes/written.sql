-- One row per sentence from a first to a last, as it was written.
select sentence, text
from {{ sentences }}
where sentence between {{ first }} and {{ last }}
order by sentence
