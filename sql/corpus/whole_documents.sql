-- One row per document that opens inside a part.
select document, sentences from {{ outline }}
where first_sentence in (select sentence from {{ subset }})
