-- One row per sentence of a book that is stored whole, with its section as its document.
select sections.document, sentence, start_char, gap, text
from {{ sentences }}
asof inner join {{ sections }} as sections on sentence >= sections.document
