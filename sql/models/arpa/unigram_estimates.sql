-- One row per outcome of an ARPA file. It lists them all, so nothing is handed down.
select
    0 as h0,
    word,
    cast(null as bigint) as count,
    cast(null as bigint) as occurrences,
    cast(null as bigint) as history_count,
    cast(null as bigint) as history_occurrences,
    power(10, log_probability) as share,
    0e0 as handed_down
from {{ entries }}
where word <> {{ BOS }}
order by word
