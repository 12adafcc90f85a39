-- One row per word or n-gram, as a user sees it.
select concat_ws(' ', {{ words(n) }}) as word, * exclude ({{ words(n) }}{{ ("" if by_side else ", side") | sql }})
from {{ ngrams }}
