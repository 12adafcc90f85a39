-- One row per outcome, with its weight in the lowest order, which needs no history.
select word, power({{ column | sql }}, {{ 1 / temperature }}) as weight
from {{ unigrams }}
