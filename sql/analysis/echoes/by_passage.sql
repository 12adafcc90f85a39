-- One row per echo that is shown, with both passages as they are written. A document with no
-- title is named as it is cited.
select
    ours.document,
    own.id,
    ours.against_document,
    other.id as against_id,
    ours.words,
    score,
    ours.text,
    theirs.text as against_text,
    coalesce(own.title, cited.citation) as title,
    coalesce(other.title, against_cited.citation) as against_title,
    ours.start_char,
    theirs.start_char as against_start_char,
    ours.sentence,
    theirs.sentence as against_sentence
from {{ shown }} as shown
inner join {{ ours }} as ours using (line)
inner join {{ theirs }} as theirs using (line)
inner join {{ documents }} as own on own.document = shown.document
inner join {{ against_documents }} as other on other.document = shown.against_document
left join {{ citations }} as cited on cited.document = shown.document
left join {{ against_citations }} as against_cited on against_cited.document = shown.against_document
order by line
