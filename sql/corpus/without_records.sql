-- One row: how many of a text's documents were not stored with the record that they came from.
select count(distinct document) as documents
from {{ sentences }} as sentences
anti join {{ records }} as records using (document)
