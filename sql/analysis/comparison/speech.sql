-- One row: how many of a text's words are speech.
select count(*) as words, count(speech.sentence) as speech_words, speech_words / nullif(words, 0) as share
from {{ tokens }} as tokens
semi join (select token from {{ spellings }} where not is_punctuation) as wanted using (token)
left join {{ speech }} as speech using (sentence, position)
