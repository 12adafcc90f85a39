-- One row per word that any of several texts uses.
select word, cast(sum(count) as bigint) as count
from {{ word_counts }}
group by word
