-- One row per document that has a value, with its period, and a number that orders the periods.
with read as (
    select
        document,
{% if kind == "date" %}
        cast(coalesce(by_year, by_month, by_name, year_first, {{ ("day_first, month_first" if day_first else "month_first, day_first") | sql }}) as date) as value
{% elif kind == "text" %}
        typed as value
{% else %}
        cast(number as {{ ("bigint" if kind == "whole" else "double") | sql }}) as value
{% endif %}
    from {{ typed_dates }}
    where typed is not null
)

select
    document,
{% if kind == "date" and bin == "month" %}
    strftime(value, '%Y-%m') as period,
    year(value) + (month(value) - 1) / 12 as place
{% elif kind == "date" and not bin %}
    value as period,
    year(value) + (dayofyear(value) - 1) / 366 as place
{% elif kind == "text" %}
    value as period,
    dense_rank() over (order by value) as place
{% elif bin %}
    -- Rounding first keeps 0.3 out of the bin before it.
    cast(round(floor(round({{ ("year(value)" if kind == "date" else "value") | sql }} / {{ bin }}, 9)) * {{ bin }}, 9) as {{ ("bigint" if bin is integer else "double") | sql }}) as period,
    period as place
{% else %}
    value as period,
    value as place
{% endif %}
from read
