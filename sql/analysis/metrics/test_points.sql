-- One row per predictor and test row, with what is predicted for it.
select
    listed,
    predictor,
    line,
    x,
    gold,
{% if fits %}
    intercept + slope * x as predicted
{% else %}
    x as predicted
{% endif %}
from {{ observations }}
inner join {{ lines }} using (listed)
where part = 'test'
