-- One row per typed word with a stop that a text has more often than the same word without one.
select stopped.word
from {{ word_counts }} as stopped
inner join {{ sought }} as sought using (word)
left join {{ word_counts }} as bare on bare.word = rtrim(stopped.word, '.')
where stopped.count > coalesce(bare.count, 0)
