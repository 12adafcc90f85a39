-- One row per word of several texts, with its count in them all.
select word, sum(count) as count
from {{ word_counts }}
group by word
