-- One row per n-gram of an ARPA file: p = share if it is listed, else handed_down * (p one order
-- down). A history with a weight and no followers has one row, with no word. A file has no counts.
-- It lists every unigram, so they hand nothing down.
select
    {{ history(n) if n > 1 else "0 as h0" | sql }},
    word,
    cast(null as bigint) as count,
    cast(null as bigint) as occurrences,
    cast(null as bigint) as history_count,
    cast(null as bigint) as history_occurrences,
    power(10, log_probability) as share,
{% if n == 1 %}
    0e0 as handed_down
from {{ entries }}
where word <> {{ BOS }}
{% else %}
    coalesce(handed_down, 1) as handed_down
from {{ entries }} as entries
full join {{ weights }} as weights using ({{ history(n) }})
{% endif %}
order by {{ history(n) }}, word
