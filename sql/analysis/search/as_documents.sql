-- The same tokens, with each document as one long sentence.
select own.* replace (document as sentence, earlier + position as position)
from {{ tested }} as own
inner join {{ offsets }} as offsets using (sentence)
