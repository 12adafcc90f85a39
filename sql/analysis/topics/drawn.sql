-- One row per passage, in a seeded random order. Those that fit the limits are `is_fitted`.
with sized as (
    select passage, min(document) as document, sum(tokens) as tokens, md5({{ seed }} || ':' || passage) as shuffle_key
    from {{ passages }}
    group by passage
)

select
    passage,
    document,
    cast(tokens as bigint) as tokens,
    row_number() over drawn as draw,
    draw <= {{ most_passages }} and sum(tokens) over drawn - tokens < {{ most_tokens }} as is_fitted
from sized
window drawn as (order by shuffle_key, passage rows unbounded preceding)
