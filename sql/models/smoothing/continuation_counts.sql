-- Kneser-Ney's counts. A lower order is asked only where a longer history has not seen the word, so
-- what matters is in how many contexts an n-gram occurs, and not how often. "Francisco" is
-- common, but nearly always follows "San".
{# corpus/counts/lower_order.sql groups the order above with this, and stores it as `adjusted`. #}
{% macro count_continuations(n, start=BOS) %}
{% if n == 1 %}
    count(*)
{% else %}
    -- No word comes before <BOS>, so an n-gram that starts with it keeps its own count.
    case when h{{ n - 1 }} = {{ start }} then cast(sum(count) as bigint) else count(*) end
{% endif %}
{% endmacro %}
{% if stored is defined %}
-- One row per seen n-gram. `continuations` is the number of different words seen before it.
select
    {{ history(n) }},
    word,
    count as occurrences,
{% if is_top %}
    count as continuations, -- The top order keeps its own counts.
    count
{% else %}
    adjusted as continuations,
    adjusted as count
{% endif %}
from {{ stored }}
where h{{ n - 1 }} is not null
{% endif %}
