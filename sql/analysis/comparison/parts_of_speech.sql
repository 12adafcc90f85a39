-- One row per part of speech in a text.
select word as pos, count, count / sum(count) over () as share
from {{ word_counts }}
