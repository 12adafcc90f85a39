-- One row per seen history: the weight of each word seen after it, and the factor by which it
-- multiplies the weights of all other words. A weight is a probability raised to 1 / temperature.
with listed as (
    select
        {{ history(n) }},
        list({'word': word, 'weight': power(probability_{{ n }}, {{ 1 / temperature }})}) as followers
    from {{ steps }}
    group by {{ history(n) }}
)

select {{ history(n) }}, followers, power(handed_down, {{ 1 / temperature }}) as factor
from {{ weights }}
left join listed using ({{ history(n) }})
