-- One row per word of a text, numbered so that those of a `unit` follow each other. A unit is a
-- document, or else a group.
select
    {{ unit | sql }} as unit,
    row_number() over (order by {{ ("unit, " if groups else "") | sql }}(cast(sentence as bigint) << 32) + position) as number,
    type,
    letters
from {{ tokens }} as tokens
inner join {{ forms }} as forms using (token)
inner join {{ sentences }} as sentences using (sentence)
{% if groups %}
inner join {{ groups }} as groups using (document)
{% endif %}
