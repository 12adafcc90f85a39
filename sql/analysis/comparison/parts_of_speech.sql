-- One row per part of speech in a text, commonest first.
select {{ place }} as place, {{ text }} as text, word as pos, count, count / sum(count) over () as share
from {{ word_counts }}
