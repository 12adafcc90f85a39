-- One row per side, with the number of equal blocks to divide it into; null to use documents.
-- Blocks are about as long on every side, so that their rates vary alike. Among many sides, one
-- tiny one does not set that length, and if most have several documents, all keep them.
with extents as (
    select side, count(distinct document) as documents, cast(sum(tokens) as bigint) as tokens
    from {{ offsets }}
    group by side
),

preferred as (
    select
        quantile_disc(tokens, 0.25) as shortest,
        greatest({{ smallest_block }}, shortest // {{ 2 * fewest_parts }}, least(shortest // {{ fewest_parts }}, {{ chapter }})) as block_tokens,
        count(*) > 2 and quantile_disc(documents, 0.5) >= {{ fewest_parts // 2 }} as keeps_documents
    from extents
)

select
    side,
    tokens,
    case when documents < {{ fewest_parts }} and not keeps_documents then greatest(1, tokens // block_tokens) end as blocks
from extents
cross join preferred
