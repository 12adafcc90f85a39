-- One row per use of a quoted word in a text, as a match of one token. Only a few are to be shown,
-- so the uses of a common word are thinned at random: first as far as every side allows.
with thinned as (
    select token, sentence, position, hash(sentence, position) as draw
    from {{ tokens }} as tokens
    inner join (select token, min(stride) as stride from {{ strides }} group by token) as least_strides using (token)
    where draw % 1000003 * stride < 1000003
)

select side, word as value, sentence, position as opens, sentence as last_sentence, position as closes
from thinned
inner join {{ offsets }} as offsets using (sentence)
inner join {{ strides }} as quoted using (side, token)
where draw % 1000003 * stride < 1000003
