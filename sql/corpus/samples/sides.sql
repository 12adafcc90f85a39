-- One row per side, with the `kind` of its samples: work, document or block.
-- Works serve where a side has enough of them, and so have the others together. Blocks are about
-- as long on every side, and among many sides one tiny one does not set that length.
with extents as (
    select
        side,
        count(*) as documents,
        count(distinct work) as works,
        count(*) - count(named) as unnamed,
        cast(sum(tokens) as bigint) as tokens
    from {{ works }}
    group by side
),

judged as (
    select
        *,
        {{ is_named }} or works >= {{ fewest_works }}
        and (count(*) over () = 1 or sum(works) over () - works >= {{ fewest_works }}) as has_works
    from extents
),

preferred as (
    select
        bool_or(has_works) and {{ not finer }} as by_work,
        quantile_disc(tokens, 0.25) filter (where not has_works) as shortest,
        greatest({{ smallest_block }}, shortest // {{ 2 * fewest_documents }}, least(shortest // {{ fewest_documents }}, {{ chapter }})) as block_tokens
    from judged
)

select
    side,
    tokens,
    unnamed,
    case when by_work then 'work' when documents >= {{ fewest_documents }} then 'document' else 'block' end as kind,
    case kind when 'work' then works when 'document' then documents else greatest(1, tokens // block_tokens) end as samples,
    has_works = by_work as is_served
from judged
cross join preferred
order by side
