-- One row per use of a quoted word in a text, as a match of one token. Only a few are to be shown,
-- so the uses of a common word are thinned at random.
select side, word as value, sentence, position as opens, sentence as last_sentence, position as closes
from {{ tokens }} as tokens
inner join {{ offsets }} as offsets using (sentence)
inner join {{ strides }} as quoted using (token)
where hash(sentence, position) % strides[side + 1] = 0
