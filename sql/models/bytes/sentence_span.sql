-- One row: the numbers of a text's first and last sentences.
select min(sentence) as first, max(sentence) as last from {{ sentences }}
