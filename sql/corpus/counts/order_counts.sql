-- One row per seen n-gram, with the count that the estimator reads: how often it occurs.
select {{ history(n) }}, word, count, count as occurrences
from {{ stored }}
where h{{ n - 1 }} is not null
