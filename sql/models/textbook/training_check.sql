-- One row: how many words a text now counts otherwise than a model did, and for how many words
-- "occurs at least `min_count` times" is not the same as "is in the vocabulary".
with known as (
    select vocabulary.word, id, occurrences
    from {{ vocabulary }} as vocabulary
    left join {{ unigrams }} as unigrams on unigrams.word = vocabulary.id
    where id >= {{ FIRST_WORD }}
)

select
    count(*) filter (occurrences <> coalesce(count, 0)) as changed,
    count(*) filter ((coalesce(count, 0) >= {{ min_count }}) <> (id is not null)) as exceptions
from known
full join {{ word_counts }} using (word)
