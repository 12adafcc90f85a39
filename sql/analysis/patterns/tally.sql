-- One row: how many matches there are, and those that run over a sentence's end.
select
    count(*) as matches,
    count(*) filter (where sentence < last_sentence) as crossing,
    min(sentence) filter (where sentence < last_sentence) as first_crossing
from {{ matches }}
