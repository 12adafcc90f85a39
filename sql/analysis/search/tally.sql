-- One row: how many matches there are, the tokens of their values, and those that run over a
-- sentence's end.
select
    count(*) as matches,
    coalesce(sum({{ ("len(labelled)" if is_labelled else "closes - opens + 1") | sql }}), 0) as tokens,
    count(*) filter (where sentence < last_sentence) as crossing,
    min(sentence) filter (where sentence < last_sentence) as first_crossing
from {{ matches }}
