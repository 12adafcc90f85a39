-- One row per predictor and test row, in the order of the file.
select predictor, line, x, gold, predicted, gold - predicted as residual
from {{ points }}
order by listed, line
