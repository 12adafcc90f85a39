-- One row per match, with its document's value in a column.
select matches.*, documents.value as sort_key
from {{ matches }} as matches
inner join {{ sentences }} as sentences on sentences.sentence = matches.sentence
left join {{ values }} as documents on documents.document = sentences.document
