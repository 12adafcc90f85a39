-- One row per written form. The ids of the words count from 1 in alphabetical order.
-- A word has an id for each of its parts of speech, if those are told apart.
select
    *,
    cast(dense_rank() over (order by strip_accents(lower(word)), word{{ (", pos" if by_pos else "") | sql }}) as integer) as id
from {{ spellings }}
