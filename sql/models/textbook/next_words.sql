-- The likeliest first.
select word, count, history_count, p{{ n }} as probability
from {{ steps }} order by probability desc, word
{% if top %}
limit {{ top }}
{% endif %}
