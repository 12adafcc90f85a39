-- One row per sentence of a text, with the first sentence of its passage: an unbroken run of one
-- document. A part leaves gaps, and no n-gram may span one.
with runs as (
    select sentence, document, sentence - row_number() over (order by sentence) as left_out
    from {{ sentences }}
)

select document, sentence, min(sentence) over (partition by document, left_out) as opening
from runs
