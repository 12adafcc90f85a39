-- One row per sentence that is to be tagged.
select sentence, tokens
from {{ sentences }} as own
asof join {{ spans }} as spans on own.sentence >= spans.opens
where own.sentence <= spans.closes
