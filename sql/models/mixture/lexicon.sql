-- One row per word that any component knows.
with places as (
    select word, min(id) as place
    from {{ vocabularies }}
    where id > {{ UNK }}
    group by word
)

select row_number() over (order by place, word) - 1 + {{ FIRST_WORD }} as id, word
from places
