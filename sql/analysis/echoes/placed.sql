-- One row per word of a text that stands at a place of some candidates, `shifted` or not.
with wanted as (
    select place{% if shifted %} + shift{% endif %} as place from {{ candidates }}
)

select place, back0 as word, document, sentence, position
from {{ lagged }} as lagged
semi join wanted using (place)
inner join {{ sentences }} as sentences using (sentence)
