-- One row: the length of the text that the row at this place measures.
select {{ place }} as place, cast(sum(bytes) as bigint) as bytes from {{ sentence_bytes }}
