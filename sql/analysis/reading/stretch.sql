-- One row: the bounds of the sections that are paged together with a sentence. A long section stands
-- alone, and short ones are gathered until they fill a page.
with counted as (
    select *, (sum(sentences) over (order by first_sentence) - sentences) // {{ gathered }} as filled
    from {{ sections }}
),

openings as (
    select first_sentence
    from counted
    window reading as (order by first_sentence)
    qualify greatest(sentences, lag(sentences) over reading) >= {{ long }}
        or filled is distinct from lag(filled) over reading
)

select
    max(first_sentence) filter (where first_sentence <= {{ sentence }}) as opens,
    min(first_sentence) filter (where first_sentence > {{ sentence }}) - 1 as closes
from openings
