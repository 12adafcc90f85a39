-- One row per match, which closes in the sentence that it opens in.
select *, sentence as last_sentence from {{ matches }}
