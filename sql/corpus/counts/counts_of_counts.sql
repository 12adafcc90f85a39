-- One row per count r, with the number of an order's n-grams that have it.
select {{ n }} as n, count as r, count(*) as ngrams
from {{ counts }}
group by count
