-- One row per document or sentence that a user's condition picks.
select {{ by | sql }}
{% if by == "sentence" %}
from (
    select own.* exclude (tokens), described.* exclude (document)
    from {{ sentences }} as own
    inner join {{ documents }} as described using (document)
) as sentences
{% else %}
from {{ documents }} as documents
{% endif %}
where (
    {{ condition }}
)
order by {{ by | sql }}
