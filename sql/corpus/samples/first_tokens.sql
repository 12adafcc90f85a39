-- One row per sentence, as its first token, which says what block it is in.
select sentence, 1 as position from {{ sentences }}
