-- One row per sentence of some documents, without reading any.
select cast(unnest(range(first_sentence, last_sentence + 1)) as integer) as sentence
from {{ outline }}
