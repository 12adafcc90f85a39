-- One row per word that topics are made of: one that is neither in few passages nor in many.
-- `place` numbers them from 0, and `idf` is the smoothed inverse document frequency.
with spread as (
    select term, count(*) as passages from {{ counts }} group by term
)

select
    term,
    word,
    row_number() over (order by passages desc, word) - 1 as place,
    1 + ln((1 + {{ total }}) / (1 + passages)) as idf
from spread
inner join {{ spellings }} as spellings on token = term
where passages between {{ fewest }} and {{ most }}
qualify place < {{ most_terms }}
