-- One row per word of any of the texts' corpora, with an integer to count it by.
select row_number() over (order by word) - 1 + {{ FIRST_WORD }} as id, word
from {{ spellings }}
group by word
