-- One row per spelling, in lower case, that counts as another word: "loved" for the stem "love".
select lower(form) as form, min(word) as word
from {{ spellings }}
semi join {{ listed }} using (word)
where lower(form) <> word
group by lower(form)
order by form
