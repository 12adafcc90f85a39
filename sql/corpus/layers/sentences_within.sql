-- One row: how many of a text's sentences lie in some spans.
select count(*) as sentences
from {{ sentences }} as own
asof join {{ spans }} as spans on own.sentence >= spans.opens
where own.sentence <= spans.closes
