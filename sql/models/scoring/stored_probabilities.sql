-- One row per stored n-gram, with its whole probability and the weight of its history.
-- A history that has a weight and no followers keeps its row, with no word.
select
    {{ history(n, "seen") }},
    seen.word,
    seen.occurrences,
    seen.handed_down,
{% if family == "interpolating" %}
    seen.share + seen.handed_down * below.probability as probability
from {{ estimates }} as seen
left join {{ lower }} as below using ({{ ngram(n - 1) }})
{% elif family == "backing-off" %}
    seen.share as probability
from {{ estimates }} as seen
{% else %}
    seen.share + seen.handed_down / {{ outcomes }} as probability
from {{ estimates }} as seen
{% endif %}
