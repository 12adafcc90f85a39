-- One row: the last sentence of the fewest first documents that hold so many tokens, or of all.
select max(last_sentence) as closes
from (select *, sum(tokens) over (order by document) - tokens as earlier from {{ outline }})
where earlier < {{ tokens }}
