-- One row per prediction, in words. An unknown word is shown as the text has it.
select
    sentences.document,
    scored.sentence,
    scored.position,
    case when scored.word = {{ EOS }} then '<EOS>' else spellings.word end as word,
    scored.probability,
    scored.word = {{ UNK }} as is_oov,
    scored.matched
from {{ scored }} as scored
left join {{ tokens }} as tokens using (sentence, position)
left join {{ spellings }} as spellings using (token)
left join {{ sentences }} as sentences using (sentence)
