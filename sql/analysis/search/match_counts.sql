-- One row per value that the matches have, in the text or in each group.
select
{% if labels %}
    label,
{% endif %}
    value,
    count(*) as count,
    count(*) * 1e6 / nullif(any_value({{ size }}), 0) as per_million,
    count(distinct document) as documents
from {{ valued }}
inner join {{ sentences }} as sentences using (sentence)
{% if labels %}
inner join {{ labels }} as labels using (document)
inner join {{ group_sizes }} as sizes using (label)
{% endif %}
group by {{ ("label, " if labels else "") | sql }}value
having count(*) >= {{ min_count }}
