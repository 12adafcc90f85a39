-- One row per document of one text, with its group if groups are compared.
select
    {{ number }} as text_number,
    document,
    own.id,
    -- A book's chapters share its title.
    if(count(*) over (partition by own.title) > 1, own.id, coalesce(own.title, own.id)) as name,
{% if is_labelled %}
    own.label,
{% else %}
    cast({{ text }} as varchar) as label,
{% endif %}
    {{ "groups.label" | sql if groups else none }} as group_name
from {{ labels }} as own
{% if groups %}
inner join {{ groups }} as groups using (document)
where groups.label is not null
{% endif %}
