-- Simple Good-Turing: a count r becomes r* = (r + 1) n(r + 1) / n(r). The smallest counts use
-- n(r) as it was seen, and the others a line fitted to it on log scales.
-- One row per seen n-gram, with the count that it keeps. backing_off.sql does the rest.
select
    *,
{% if fallback %}
    count - 0.5e0 as kept
{% else %}
    least(
        count,
        {{ scale }} * case
{% for r_star in turing %}
            when count = {{ loop.index }} then {{ r_star }}
{% endfor %}
            when count > {{ turing | length }} then (count + 1) * power((count + 1) / count, {{ slope }})
        end
    ) as kept
{% endif %}
from {{ counts }}
inner join {{ histories }} using ({{ history(n) }})
