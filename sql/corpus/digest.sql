-- One row: a hash of the documents and their metadata, whatever their corpus and path.
select bit_xor(hash(own)) as digest
from (select * exclude (corpus, source) from {{ documents }}) as own
