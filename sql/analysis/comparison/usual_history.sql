-- One row: "the" if it is among the ten commonest words, and else the commonest.
with commonest as (
    select word, round(sum(rate), 12) as weight
    from {{ rates }}
    group by word
    order by weight desc, word
    limit 10
)

select word
from commonest
order by word = 'the' desc, weight desc, word
limit 1
