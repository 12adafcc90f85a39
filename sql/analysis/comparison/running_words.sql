-- One row per word of a text, punctuation left out. `place` counts from 1 in reading order.
select
    {{ side }} as side,
    row_number() over (order by sentence, position) as place,
    sentence,
    word
from {{ tokens }}
inner join {{ spellings }} using (token)
where not is_punctuation
