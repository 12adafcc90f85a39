-- One row per match that collocates are counted around.
{% if marks %}
-- It runs from its first word to its last, and a match with only marks has none.
with nodes as (
    select sentence, min(position) as opens, max(position) as closes
    from (select sentence, opens, unnest(range(opens, closes + 1)) as position from {{ matches }}) as inside
    inner join {{ tokens }} as tokens using (sentence, position)
    where token not in (select token from {{ marks }})
    group by sentence, inside.opens
)
{% else %}
with nodes as (
    select sentence, opens, closes from {{ matches }}
)
{% endif %}

select nodes.*{{ (", label" if labels else "") | sql }}
from nodes
{% if labels %}
inner join {{ sentences }} as sentences using (sentence)
inner join {{ labels }} as labels using (document)
{% endif %}
