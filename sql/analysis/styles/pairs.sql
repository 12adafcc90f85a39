-- One row per pair of items, in order.
select a as document_a, one.id as id_a, b as document_b, other.id as id_b, distance, one.label as label_a, other.label as label_b,
    one.citation as citation_a, other.citation as citation_b
from {{ distances }}
inner join {{ items }} as one on one.item = a
inner join {{ items }} as other on other.item = b
order by a, b
