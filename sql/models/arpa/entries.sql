-- One row per line of an ARPA section, as ids in reading order.
-- Adding 0 turns a rounded -0 into 0.
select
{% for k in range(1, n) %}
    stored.h{{ n - k }} as w{{ k }},
{% endfor %}
    stored.word as w{{ n }},
{% if backoffs %}
    -- A weight of 0 is left only where every outcome was seen, so that no reader will use it.
    coalesce(round(log10(nullif(backoff, 0)), {{ decimals }}), 0) + 0 as log_backoff,
{% endif %}
    case
{% if n == 1 %}
        -- By custom, this marks the word that is never predicted.
        when stored.word = {{ BOS }} then -99
{% endif %}
        when probability = 0 then cast('-inf' as double)
        else least(round(log10(probability), {{ decimals }}), 0) + 0
    end as log_probability
from {{ stored }} as stored
{% if backoffs %}
left join {{ backoffs }} as backoffs using ({{ ngram(n) }})
{% endif %}
where stored.word is not null
