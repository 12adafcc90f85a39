-- One row per place where the first text has the whole of a short document of the second.
with found as (
    select
        wording,
        count(*) as occurrences,
        min(document) as first_document,
        max(document) as last_document,
        min(first_sentence) as earliest,
        max(first_sentence) as latest
    from {{ short_documents }}
    group by wording
),

matched as (
    select
        places.*,
        occurrences,
        {{ is_self }} and document = first_document as is_own,
        if(is_own, last_document, first_document) as against_document,
        if(is_own, latest, earliest) as against_sentence
    from {{ places }} as places
    inner join found using (wording)
)

select
    document,
    place,
    matched.words,
    lengths.sentence as first_sentence,
    last_sentence,
    occurrences,
    against_document,
    against_sentence
from matched
asof join {{ lengths }} as lengths on matched.place - matched.words < lengths.last_place
where not (is_own and against_document = document)
