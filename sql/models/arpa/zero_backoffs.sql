-- At most one row: a history that hands nothing to the outcomes that it has not seen.
select word
from {{ backoffs }}
where backoff = 0 and followers < {{ outcomes }}
limit 1
