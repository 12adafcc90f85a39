-- One row per predictor and test row, in the order of the file, with what is predicted for it.
select
    predictor,
    line,
    x,
    gold,
    {{ ("intercept + slope * x" if fits else "x") | sql }} as predicted,
    gold - predicted as residual
from {{ observations }}
inner join {{ lines }} using (listed, predictor)
where part = 'test'
order by listed, line
