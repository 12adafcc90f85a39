-- Kneser-Ney: below the top order, an n-gram counts once for each different word that came before
-- it, however often it occurs. continuation_counts.sql gives those `continuations`, and
-- `history_count` is their sum. Each n-gram gives up the same fraction of one, and its history
-- hands down what they gave up.
-- One row per seen n-gram: p = share + handed_down * (p one order down).
select
    *,
    (continuations - {{ discount }}) / history_count as share,
    {{ discount }} * followers / history_count as handed_down
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
