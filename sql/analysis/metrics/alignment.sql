-- One row per run of matches, substitutions, insertions or deletions, in reading order.
select line, operation, length, reference, hypothesis
from {{ runs }}
order by line, run
