-- One row: how many of a text's words are speech.
select
    {{ place }} as place,
    {{ text }} as text,
    count(*) as words,
    count(speech.sentence) as speech_words,
    speech_words / nullif(words, 0) as share
from {{ running }} as running
left join {{ speech }} as speech using (sentence, position)
