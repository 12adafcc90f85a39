-- One row per order that has any n-grams.
select n, cast(sum(ngrams) as bigint) as ngrams
from {{ counts_of_counts }}
group by n
