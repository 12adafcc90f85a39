-- One row per name and paragraph that has it, with how many names that paragraph has.
select document, passage, name, count(*) over (partition by passage) as names
from {{ named }}
inner join (select sentence, passage from {{ passages }}) as passages using (sentence)
group by document, passage, name
