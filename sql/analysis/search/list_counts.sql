-- One row per line of a list, in its order, for the text or for each group.
{% set label = ("label, " if labels else "") | sql %}
with counted as (
    select {{ label }}line, cast(sum(count) as bigint) as uses, count(distinct document) as using_documents
    from {{ uses }} as uses
{% if labels %}
    inner join {{ labels }} as labels using (document)
{% endif %}
    group by all
)

select
    {{ label }}value,
    coalesce(uses, 0) as count,
    count * 1e6 / nullif({{ size }}, 0) as per_million,
    coalesce(using_documents, 0) as documents
from {{ lines }} as lines
{% if labels %}
cross join {{ group_sizes }} as sizes
{% endif %}
left join counted using ({{ label }}line)
where count >= {{ min_count }}
order by {{ ("try_cast(label as double), label, " if labels else "") | sql }}line
