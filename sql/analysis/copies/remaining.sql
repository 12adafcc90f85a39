-- One row per sentence of a text, but for those of some documents.
select sentence
from {{ sentences }} as sentences
anti join {{ left_out }} as left_out using (document)
order by sentence
