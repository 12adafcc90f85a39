-- One row per word of a text, as an id. With no history to find, it may be read in any order.
select sentence, position, id as word
from {{ tokens }}
inner join {{ token_ids }} using (token)
where id is not null
