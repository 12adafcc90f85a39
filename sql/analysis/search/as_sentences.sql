-- One row per match that was found in a whole document, with the sentences that it opens and
-- closes in.
select
    opening.sentence,
    cast(opens - opening.earlier as integer) as opens,
    closing.sentence as last_sentence,
    cast(closes - closing.earlier as integer) as closes
from {{ matches }} as matches
asof join {{ offsets }} as opening on opening.document = matches.sentence and opens > opening.earlier
asof join {{ offsets }} as closing on closing.document = matches.sentence and closes > closing.earlier
