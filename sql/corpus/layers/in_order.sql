-- The same tokens, in reading order.
select sentence, position, token from {{ tokens }}
order by sentence, position
