-- One row: the page that has a sentence. A stretch is divided evenly, and between paragraphs
-- unless one is very long.
with numbered as (
    select document, paragraph, sentence, row_number() over (order by sentence) - 1 as place, count(*) over () as total
    from {{ sentences }}
    where sentence between {{ opens }} and {{ closes }}
),

paged as (
    select
        sentence,
        place - (place - min(place) over (partition by document, paragraph)) % {{ unbroken }} as start,
        start * ((total - 1) // {{ most }} + 1) // total as page
    from numbered
)

select min(sentence) as first, max(sentence) as last, count(*) as sentences
from paged
where page = (select page from paged where sentence = {{ sentence }})
