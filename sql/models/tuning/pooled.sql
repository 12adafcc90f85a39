-- One row per order: the perplexity of a text's known words, from the totals of its shards.
select n, exp(sum((predictions - oov) * ln(perplexity_known)) / sum(predictions - oov)) as perplexity_known
from {{ totals }}
where predictions > oov
group by n
