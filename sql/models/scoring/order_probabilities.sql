-- One row per stored n-gram of one order, in words.
select
    {{ n }} as n,
    {% if n == 1 %}''{% else %}concat_ws(' ', {{ words(n - 1) }}){% endif %} as history,
    w{{ n }} as word,
    count,
    probability,
    backoff
from {{ in_words }}
