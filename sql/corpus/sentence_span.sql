-- One row: the first and the last sentence in some rows.
select min(sentence) as first, max(sentence) as last from {{ rows }}
