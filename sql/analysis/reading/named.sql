-- One row per section, with its name. That of a lone document may be null.
select document, first_sentence, last_sentence, coalesce(name, citation) as name
from {{ sections }}
left join {{ citations }} using (document)
