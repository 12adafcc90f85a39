-- One row per stored n-gram of one model, with all that merging reads.
select {{ history(n) }}, word, occurrences, history_count, history_occurrences, share, handed_down
from {{ rows }}
