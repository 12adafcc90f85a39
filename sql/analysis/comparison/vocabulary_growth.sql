-- One row per text and even step through it: the distinct words among its first `words`.
-- Every text also has a row at the shortest one's length, where all can be compared.
with first_uses as (
    select side, min(place) as place
    from {{ words }}
    group by side, rank
),

marks as (
    select side, (words * step + {{ steps - 1 }}) // {{ steps }} as mark
    from {{ sides }}
    cross join range(1, {{ steps + 1 }}) as steps (step)
    union
    select side, min(words) over () as mark
    from {{ sides }}
)

select text, mark as words, count(*) as types
from marks
inner join first_uses on marks.side = first_uses.side and place <= mark
inner join {{ sides }} as sides on sides.side = marks.side
group by marks.side, text, mark
order by marks.side, mark
