-- One row per match of one term.
select {{ number }} as term, sentence, opens, closes from {{ matches }}
