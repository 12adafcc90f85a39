-- One row per predictor: its line, and its errors on the test rows.
with errors as (
    select
        listed,
        predictor,
        count(*) as test_rows,
        avg(power(gold - predicted, 2)) as mse,
        avg(abs(gold - predicted)) as mae,
        var_pop(gold) as variance
    from {{ points }}
    group by listed, predictor
)

select
    predictor,
    train_rows,
    test_rows,
    intercept,
    slope,
    mse,
    mae,
    1 - mse / nullif(variance, 0) as r2
from errors
inner join {{ lines }} using (listed)
order by listed
