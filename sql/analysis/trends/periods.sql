-- One row per document that has a value, with its period, and a number that orders the periods.
-- Categories come in the order in which the text first has them.
with read as (
{% if kind == "date" %}
    select * from {{ values }}
{% else %}
    select document, {{ {"text": "typed", "whole": "cast(number as bigint)", "number": "number"}[kind] | sql }} as value
    from {{ values }}
    where typed is not null
{% endif %}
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
    min(document) over (partition by value) as place
{% elif bin %}
    -- Rounding first keeps 0.3 out of the bin before it.
    cast(round(floor(round({{ ("year(value)" if kind == "date" else "value") | sql }} / {{ bin }}, 9)) * {{ bin }}, 9) as {{ ("bigint" if bin is integer else "double") | sql }}) as period,
    period as place
{% else %}
    value as period,
    value as place
{% endif %}
from read
