-- One row per n-gram in a text, or in each group of its documents.
select concat_ws(' ', {{ words(n) }}) as ngram, [{{ words(n) }}] as words, count
{%- if has_labels %}, nullif(label, '') as label{% endif +%}
from {{ counts }}
