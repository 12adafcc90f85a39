-- One row per sentence of a text that has speech, with the number of words in it.
select side, sentence, count(*) as spoken
from {{ tokens }} as tokens
semi join (select token from {{ spellings }} where not is_punctuation) as wanted using (token)
semi join {{ speech }} as speech using (sentence, position)
inner join {{ offsets }} as offsets using (sentence)
group by side, sentence
