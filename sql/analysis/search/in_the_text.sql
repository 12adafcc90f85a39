-- One row per word that a text's sentences have as written, but that is none of its tokens.
with written as (
    select unnest(regexp_extract_all(lower(replace(text, '’', '''')), '[\pL\pM]+(?:''[\pL\pM]+)*')) as word
    from {{ sentences }}
)

select distinct word
from written
inner join (select word from {{ sought }} except select word from {{ vocabulary }}) as missing using (word)
order by word
