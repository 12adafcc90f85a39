-- One row per new form, as it is stored. Its token follows on from the corpus's last.
select cast(place + {{ last }} as integer) as token, form, word, is_punctuation, given_lemma
from {{ forms }}
order by token
