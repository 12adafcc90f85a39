-- One row per n-gram. Those shortened by the start of a sentence stay, with nulls in their
-- history, because the lower orders are counted from this one.
select {{ history(n) }}, word, count(*) as count
from {{ shifted }}
group by {{ history(n) }}, word
