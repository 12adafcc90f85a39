-- One row per word or symbol that a model can predict, each as likely as the next.
select id as word, 0 as h0, 0 as matched_0, 1e0 / {{ outcomes }} as probability_0
from {{ vocabulary }}
where id <> {{ BOS }}
