-- Discounted backoff: every n-gram gives up the same fraction of a count.
-- One row per seen n-gram, with the count that it keeps. backing_off.sql does the rest.
select
    *,
    count - {{ discount }} as kept
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
