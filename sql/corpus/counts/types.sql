-- One row per word of a corpus, with an integer to count it by.
select min(token) + {{ FIRST_WORD }} as id, word
from {{ spellings }}
group by word
