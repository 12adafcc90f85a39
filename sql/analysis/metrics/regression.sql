-- One row per predictor: its line, and its errors on the test rows.
with errors as (
    select
        predictor,
        count(*) as test_rows,
        avg(power(residual, 2)) as mse,
        avg(abs(residual)) as mae,
        var_pop(gold) as variance
    from {{ points }}
    group by predictor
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
inner join {{ lines }} using (predictor)
order by listed
