-- One row per match that starts in a period, which is named as in the table of rates.
{% set spot = "(cast(matches.sentence as bigint) << 32) + matches.opens" | sql %}
with pieces as (
    select document, block from {{ pieces }}
    where cast(period as varchar) = {{ period }}
{% if is_number %}
        or period = try_cast({{ period }} as double)
{% endif %}
{% if citations %}
        or document in (select document from {{ citations }} where citation = {{ period }})
{% endif %}
)

select matches.*
from {{ matches }} as matches
{% if blocks %}
asof inner join {{ blocks }} as blocks on {{ spot }} >= blocks.opens
semi join pieces using (document, block)
where {{ spot }} <= blocks.closes
{% else %}
inner join {{ sentences }} as sentences using (sentence)
semi join pieces using (document)
{% endif %}
