-- One row per pair of a gold and a predicted label that occurs.
select gold, predicted, count(*) as count
from {{ pairs }}
group by gold, predicted
order by try_cast(gold as double), gold, try_cast(predicted as double), predicted
