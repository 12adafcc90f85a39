-- One row per sentence that shares words, with its counterpart in the second text.
select
    findings.*,
    theirs.document as against_document,
    documents.id as against_id,
    theirs.text as against_text
from {{ findings }} as findings
inner join {{ against_sentences }} as theirs on theirs.sentence = findings.against_sentence
inner join {{ against_documents }} as documents on documents.document = theirs.document
