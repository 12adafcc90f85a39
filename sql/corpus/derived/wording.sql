-- One row per sentence, as it was written.
select sentence, text from {{ sentences }}
