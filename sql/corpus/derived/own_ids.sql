-- One row per stored token, with an id that no other shares; null if it does not count.
select 0 as token, cast(null as integer) as id
union all
select token, cast(if({{ drops }} and is_punctuation, null, token + {{ FIRST_WORD }}) as integer)
from {{ spellings }}
