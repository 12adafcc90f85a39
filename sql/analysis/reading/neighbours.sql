-- One row: how a pattern's matches lie around a sentence, and the nearest sentences that have one.
select
    count(*) as total,
    count(*) filter (where sentence < {{ sentence }}) as before,
    count(*) filter (where sentence = {{ sentence }}) as here,
    max(sentence) filter (where sentence < {{ sentence }}) as previous,
    min(sentence) filter (where sentence > {{ sentence }}) as next
from {{ matches }}
