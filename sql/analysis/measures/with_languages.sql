-- One row per document: its sums, and its language if that could be told.
select sums.* exclude (english_letters), if(detected.document is null and alphabetic_words > 0, 'en', language) as language
from {{ sums }} as sums
left join {{ detected }} as detected using (document)
