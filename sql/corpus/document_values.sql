-- One row per document of a text, with its value in a column or an expression.
select document, id, title, {{ value }} as value
from {{ documents }} as documents
semi join {{ sentences }} as own using (document)
