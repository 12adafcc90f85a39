-- One row per seen n-gram, with the probability of its word one order down.
{% if n == 1 %}
select *, 1e0 / {{ outcomes }} as lower_probability
from {{ counts }}
{% else %}
select counts.*, shorter.share as lower_probability
from {{ counts }} as counts
inner join {{ lower }} as shorter using ({{ ngram(n - 1) }})
{% endif %}
