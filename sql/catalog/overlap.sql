-- One row per shared run, in reading order.
select document, against_document, start_char, words, text, {{ corpus }} as corpus
from {{ runs }}
