-- One row per prediction and order: its probability in a model that stops at that order.
select
    n,
    word,
    case n
{% for n in orders %}
        when {{ n }} then probability_{{ n }}
{% endfor %}
    end as probability
from {{ steps }}
cross join (values {{ series("(#)", orders) }}) as orders (n)
