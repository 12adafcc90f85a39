-- One row per item and n-gram of words, which was counted with the item as its label.
-- A phrase that is one token may make two n-grams read alike.
select
    cast(label as bigint) as item,
    concat_ws(' '{% for k in range(1, n + 1) %}, w{{ k }}{% endfor %}) as word,
    cast(sum(count) as bigint) as count
from {{ ngrams }}
group by item, word
