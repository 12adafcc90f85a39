-- One row per pair of adjacent tokens and document that has it, in order of the first token.
select h1 - {{ FIRST_WORD }} as token1, word - {{ FIRST_WORD }} as token2, document, count(*) as count
from {{ shifted }} as shifted
inner join {{ sentences }} as sentences using (sentence)
where h1 is not null
group by h1, word, document
order by token1
