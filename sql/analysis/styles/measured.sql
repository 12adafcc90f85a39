-- One row per item that has words, in order.
select item as document, id, label, citation, words, counts
from {{ items }}
inner join {{ vectors }} as vectors using (item)
order by item
