-- One row per sentence of a text that has tokens in one voice, with how many.
select document, paragraph, sentence, start_char, text, voiced.tokens
from {{ sentences }} as own
inner join (
    select sentence, cast(count(*) as integer) as tokens from {{ voiced }} where token <> 0 group by sentence
) as voiced using (sentence)
