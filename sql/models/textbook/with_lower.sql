-- The same, with the probability of its word one order down.
{% if lower %}
select longer.*, shorter.share as lower_probability
from {{ counts }} as longer
inner join {{ lower }} as shorter
on shorter.history = longer.history[2:] and shorter.word = longer.word
{% else %}
select *, 1 / {{ outcomes }} as lower_probability from {{ counts }}
{% endif %}
