-- One row per sentence of the documents that have a label.
select sentence
from {{ sentences }}
inner join {{ labels }} using (document)
where label = {{ label }}
