-- One row: how many sentences run over a line break.
select count(*) as sentences from {{ sentences }} where contains(text, chr(10))
