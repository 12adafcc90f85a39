-- One row per predictor: its least-squares line. A constant has none, nor do given predictions.
select
    listed,
    predictor,
    count(*) filter (where {{ fits }} and part = 'train') as train_rows,
    {{ fits }} and min(x) filter (where part = 'train') < max(x) filter (where part = 'train')
        as has_line,
    case when has_line then regr_intercept(gold, x) filter (where part = 'train') end as intercept,
    case when has_line then regr_slope(gold, x) filter (where part = 'train') end as slope
from {{ observations }}
group by listed, predictor
