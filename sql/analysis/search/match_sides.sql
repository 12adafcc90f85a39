-- Two rows per match shown: its first token, and its last.
select line, true as is_start, sentence, opens as position from {{ shown }}
union all
select line, false, last_sentence, closes from {{ shown }}
