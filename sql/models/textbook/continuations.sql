{% from "models/smoothing/continuation_counts.sql" import count_continuations %}
{% if is_top %}
-- The longest n-grams keep their own counts.
select {{ columns }}, count(*) as count, count(*) as continuations
{% else %}
-- A shorter one counts once for each different word before it.
select {{ columns }}, sum(count) as count,
    {{ count_continuations(n, "<BOS>") | trim | sql }} as continuations
{% endif %}
from {{ above }} group by {{ columns }}
