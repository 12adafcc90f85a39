-- One row per document of one text, with its group if groups are compared.
select
    {{ number }} as text_number,
    document,
    own.id,
    if(citation is null, coalesce(own.title, own.id), concat_ws(', ', {{ text }}, citation)) as citation,
{% if is_labelled %}
    own.label,
{% else %}
    cast({{ text }} as varchar) as label,
{% endif %}
    {{ "groups.label" | sql if groups else none }} as group_name
from {{ labels }} as own
left join {{ citations }} using (document)
{% if groups %}
inner join {{ groups }} as groups using (document)
where groups.label is not null
{% endif %}
