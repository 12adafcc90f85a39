-- One row: how many matches there are, the longest, and those that run over a sentence's end.
select
    count(*) as matches,
    max(closes - opens + 1) filter (where sentence = last_sentence) as longest,
    count(*) filter (where sentence < last_sentence) as crossing,
    min(sentence) filter (where sentence < last_sentence) as first_crossing
from {{ matches }}
