-- One row per text and listed word, used or not: the commonest words, and the keywords.
with listed_words as (
    select word, rank
    from {{ ranks }}
    where rank <= {{ most }} or word in (select word from {{ keywords }})
)

select text, word, coalesce(count, 0) as count, coalesce(rate, 0) * 1e6 as per_million
from {{ sides }}
cross join listed_words
left join {{ rates }} using (side, word)
order by side, rank
