-- One row per sentence shown, quoted just as it was written.
select document, sentence, text
from {{ sentences }}
where sentence in (select sentence from {{ sides }})
