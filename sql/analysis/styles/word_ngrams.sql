-- One row per item and n-gram of words, which was counted with the item as its label.
select
    cast(label as bigint) as item,
    concat_ws(' '{% for k in range(1, n + 1) %}, w{{ k }}{% endfor %}) as word,
    count
from {{ ngrams }}
