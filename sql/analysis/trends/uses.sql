-- One row per use of a term, at its first token.
select term, sentence, opens as position from {{ matches }}
