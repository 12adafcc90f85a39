-- One row per text, with the number of equal blocks to divide it into; null to use documents.
-- Blocks are about as long in every text, or the pooled variance would compare unlike things.
with shortest as (
    select min(tokens) as tokens from {{ extents }}
),

preferred as (
    select
        greatest(
            {{ smallest_block }},
            tokens // {{ 2 * fewest_parts }},
            least(tokens // {{ fewest_parts }}, {{ chapter }})
        ) as block_tokens
    from shortest
)

select
    text,
    tokens,
    case when documents < {{ fewest_parts }} then greatest(1, tokens // block_tokens) end as blocks
from {{ extents }}
cross join preferred
