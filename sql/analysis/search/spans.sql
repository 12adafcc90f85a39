-- One row per match shown: its sentence as it is quoted, and how many characters precede its start
-- and its end. An end in a later sentence counts from that one's start.
with sides as (
    select
        line,
        is_start,
{% if realigned %}
        coalesce(realigned.edge, edges.edge) as edge,
        coalesce(original, text) as quote
{% else %}
        edge,
        text as quote
{% endif %}
    from {{ edges }} as edges
    inner join {{ quoted }} as quoted using (sentence)
{% if realigned %}
    left join {{ realigned }} as realigned using (line, is_start)
{% endif %}
)

select shown.*, opening.quote, opening.edge as starts, closing.edge as ends
from {{ shown }} as shown
inner join sides as opening on opening.line = shown.line and opening.is_start
inner join sides as closing on closing.line = shown.line and not closing.is_start
