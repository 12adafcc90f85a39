-- One row: how often a phrase runs on into a later sentence of its document, and where it first does.
select count(*) as uses, min(matches.sentence) as sentence
from {{ matches }} as matches
inner join {{ sentences }} as opening on opening.sentence = matches.sentence
inner join {{ sentences }} as closing on closing.sentence = matches.last_sentence
where closing.sentence > opening.sentence and closing.document = opening.document
