-- One row per counted n-gram that is no fragment. Most uses of a fragment lie in one longer n-gram,
-- as "count of monte" does; or nearly all go on with another content word, as "madame de" does.
with openings as (
    select *, unnest(range(1, len(ngram))) as opening from {{ counts }} where len(ngram) > 2
),

pieces as (
    select
        label_number,
        ngram[opening:closing] as piece,
        max(count) as in_one,
        sum(count) filter (where opening = 1 and closing = len(ngram) - 1) as followed,
        sum(count) filter (where opening = 2 and closing = len(ngram)) as preceded
    from (select *, unnest(range(opening + 1, len(ngram) + 1)) as closing from openings)
    where closing - opening + 1 < len(ngram)
    group by label_number, piece
)

select counts.*
from {{ counts }} as counts
left join pieces on pieces.label_number = counts.label_number and piece = ngram
where len(ngram) <= {{ longest }}
    and count >= {{ min_count }}
    and coalesce(in_one, 0) < {{ most }} * count
    and greatest(followed, preceded, 0) < {{ nearly_all }} * count
