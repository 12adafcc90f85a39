-- One row per n-gram of the first text and place of it in the second, `shift` words further on.
-- A common n-gram is also tried in line with its anchors, so that a stock phrase does not break a
-- copied passage in two. They are the nearest rare n-grams, or else the rarest of its stretch.
with direct as (
    select ours.document, ours.place, theirs.place - ours.place as shift, theirs.document as against_document
    from {{ ours }} as ours
    inner join {{ counterparts }} as theirs using (fingerprint)
),

marked as (
    select
        *,
        case
            when occurrences <= {{ few }} then place
            when row_number() over (partition by stretch order by occurrences, place) = 1 then place
        end as anchor
    from {{ ours }}
    where stretch in (select stretch from {{ ours }} where occurrences > {{ few }})
),

anchored as (
    select
        fingerprint,
        place,
        [
            max(anchor) over (partition by stretch order by place),
            min(anchor) over (partition by stretch order by place desc)
        ] as anchors
    from marked
    qualify anchor is null
),

tried as (
    select direct.document, common.fingerprint, common.place, shift
    from (select fingerprint, place, unnest(anchors) as anchor from anchored) as common
    inner join direct on direct.place = common.anchor
)

select * from direct
union all
select tried.document, tried.place, shift, theirs.document
from tried
inner join {{ theirs }} as theirs
    on theirs.place = tried.place + shift and theirs.fingerprint = tried.fingerprint
