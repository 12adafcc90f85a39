-- One row per sentence that has a word: their number, the place of the first, and its sample.
with lengths as (
    select side, sentence, count(*) as length, min(place) as opens
    from {{ words }}
    group by side, sentence
)

select side, sentence, length, opens, sample
from lengths
inner join {{ samples }} as samples using (side, sentence)
