-- One row per match, with its document's value in a column.
select matches.*, documents.{{ column }} as sort_key
from {{ matches }} as matches
inner join {{ sentences }} as sentences on sentences.sentence = matches.sentence
inner join {{ documents }} as documents on documents.document = sentences.document
