-- One row per token that counts as a listed word, with that word's number.
select token, number
from {{ spellings }} as spellings
inner join {{ listed }} as listed using (word)
order by token
