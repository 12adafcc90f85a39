-- One row per sentence of a text that has tokens in one voice, with how many.
select own.* replace (voiced.tokens as tokens)
from {{ sentences }} as own
inner join (
    select sentence, cast(count(*) as integer) as tokens from {{ voiced }} where token <> 0 group by sentence
) as voiced using (sentence)
