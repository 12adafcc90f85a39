-- One row per stored token, with its word's id. Marks and words with no vector have none, so a
-- window passes over them.
select 0 as token, cast(null as integer) as id
union all
select token, place + {{ FIRST_WORD }}
from {{ spellings }} as spellings
left join {{ lexicon }} as lexicon on lexicon.word = spellings.word and not is_punctuation
