-- One row per run of consecutive sentences in a part.
select min(sentence) as opens, max(sentence) as closes
from (select sentence, sentence - row_number() over (order by sentence) as run from {{ subset }}) as runs
group by run
order by opens
