-- One row per sentence that shares words, in reading order, beside its counterpart.
select
    located.document,
    sentence,
    is_duplicate,
    words,
    shared_words,
    against_document,
    against_sentence,
    text,
    against_text
from {{ located }} as located
inner join {{ sentences }} using (sentence)
order by sentence
