-- One row per word of a text, as a match of one token.
select word as value, sentence, position as opens, sentence as last_sentence, position as closes
from {{ running }}
inner join {{ spellings }} using (token)
