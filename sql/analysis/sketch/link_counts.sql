-- One row per word and document: how many links it has there, at either end.
select word, document, count(*) as count
from (select sentence, unnest([governor, dependent]) as word from {{ links }}) as ends
inner join {{ sentences }} as sentences using (sentence)
group by word, document
