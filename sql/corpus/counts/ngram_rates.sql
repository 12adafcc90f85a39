-- One row per n-gram, with its rate per million words of the whole text.
select
    concat_ws(' ', {{ words(n) }}) as ngram,
    count,
    count * 1e6 / {{ size }} as per_million
from {{ counts }}
