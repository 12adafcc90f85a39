-- One row per stored token, with its word's id. A word with no vector only takes up its place in a
-- window. A mark has no id, so a window passes over it.
select 0 as token, cast(null as integer) as id
union all
select token, case when not is_punctuation then coalesce(place + {{ FIRST_WORD }}, {{ UNK }}) end
from {{ spellings }} as spellings
left join {{ lexicon }} as lexicon using (word)
