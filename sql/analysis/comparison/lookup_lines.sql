-- The quotations of one text's words, each with the count of all the word's uses there.
select lines.* replace (own.count as count)
from {{ lines }} as lines
inner join (select word, count from {{ rates }}) as own using (word)
order by word, sentence, "before"
