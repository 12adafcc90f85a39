-- One row per run, with the sentence and position of its first token and of its last.
with edges as materialized (
    select place, sentence, position
    from {{ lagged }}
    where place in (select unnest([first_place, last_place]) from {{ runs }})
)

select
    first_place as line,
    document,
    against_document,
    words,
    opening.sentence,
    opening.position as opens,
    closing.sentence as last_sentence,
    closing.position as closes
from {{ runs }}
inner join edges as opening on opening.place = first_place
inner join edges as closing on closing.place = last_place
