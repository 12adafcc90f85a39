-- One row per word of a text, punctuation left out, as its `rank` among all the texts' words.
-- `place` counts through its side from 1, in reading order.
select
    cast(side as tinyint) as side,
    row_number() over (partition by side order by sentence, position) as place,
    sentence,
    cast(rank as integer) as rank
from {{ tokens }} as tokens
inner join (select token, rank from {{ spellings }} inner join {{ ranks }} using (word) where not is_punctuation) as ranked using (token)
inner join {{ offsets }} as offsets using (sentence)
