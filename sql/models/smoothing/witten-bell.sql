-- Witten-Bell: each different follower was once a surprise, so a history keeps a count for each
-- in reserve for the next.
-- One row per seen n-gram: p = share + handed_down * (p one order down).
select
    *,
    count / (history_count + followers) as share,
    followers / (history_count + followers) as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
