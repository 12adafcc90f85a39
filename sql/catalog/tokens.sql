-- One row per token, in words. A query that leaves `is_speech` out does not pay for it.
select
    {{ corpus }} as corpus,
    document,
    sentence,
    position,
    form,
    word,
    lemma,
    stem,
    is_punctuation,
    pos,
    tag,
    morph,
    dep,
    head,
    entity,
    speech.sentence is not null as is_speech
from {{ words }}
left join {{ sentences }} using (sentence)
left join {{ speech }} as speech using (sentence, position)
