-- One row per item, with the one nearest to it. Of several equally near, that is the first.
-- The items of several texts count on, so each also gets its number in its own text.
with both_ways as (
    select a as item, b as other, distance from {{ distances }}
    union all
    select b, a, distance from {{ distances }}
),

nearest as (
    select item, min((distance, other)) as found from both_ways group by item
)

select
    own.item as document,
    own.id,
    own.label,
    other.item as nearest,
    other.label as nearest_label,
    found[1] as distance,
    other.id as nearest_id,
    own.citation,
    other.citation as nearest_citation{% if has_sides %},
    own.own_document{% endif +%}
from nearest
inner join {{ items }} as own using (item)
inner join {{ items }} as other on other.item = found[2]
order by document
