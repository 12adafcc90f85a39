-- One row per sentence of the first text, in which the words of echoes count as shared too.
-- A document of which too little is shared counts as sharing nothing.
with echoed as (
    select
        sentence,
        count(distinct place) as words,
        arg_min(against_sentence, (-words, place, shift)) as against_sentence
    from {{ shared_words }}
    group by sentence
),

widened as (
    select findings.* replace (
        greatest(shared_words, echoed.words) as shared_words,
        if(echoed.words > shared_words, echoed.against_sentence, findings.against_sentence) as against_sentence
    )
    from {{ findings }} as findings
    left join echoed using (sentence)
),

copied as (
    select document, sum(shared_words) / nullif(sum(words), 0) >= {{ min_share }} as is_copied
    from widened
    group by document
)

select widened.* replace (
    if(is_copied, shared_ngrams, 0) as shared_ngrams,
    if(is_copied, is_duplicate, false) as is_duplicate,
    if(is_copied, shared_words, 0) as shared_words,
    if(is_copied, against_sentence, null) as against_sentence
)
from widened
inner join copied using (document)
