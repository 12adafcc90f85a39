-- One row per document, with its two nearest labels. One with no words has none. `correct` is null
-- unless the document has a label that training knows.
with ranked as (
    select a as document, list(b order by distance, b) as names, list(distance order by distance) as distances
    from {{ distances }}
    group by a
)

select
    document,
    id,
    names[1] as predicted,
    cast(null as double) as posterior,
    distances[1] as distance,
    names[2] as runner_up,
    distances[2] - distances[1] as margin,
{% if has_labels %}
    label as actual,
    case when list_contains(names, label) then label = names[1] end as correct
{% endif %}
from {{ labels }} as labels
left join ranked using (document)
order by document
