-- One row per document of a text, with its side, its length, and the work that it is part of.
-- A work is a source file or a table's row, and its chapters, turns and passages have its id before a #.
-- A value that the user names takes its place. Works are numbered by their first document.
select
    document,
    {{ "side" | sql if groups else number }} as side,
    tokens,
{% if values %}
    nullif(trim(cast(value as varchar)), '') as named,
{% else %}
    cast(null as varchar) as named,
{% endif %}
    min(document) over (partition by if(named is null, [source, split_part(stored.id, '#', 1)], [named])) as work
from {{ outline }} as own
inner join {{ documents }} as stored using (document)
{% if groups %}
inner join {{ groups }} as grouped using (document)
{% endif %}
{% if values %}
inner join {{ values }} as given using (document)
{% endif %}
