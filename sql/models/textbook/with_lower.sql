-- The same, with the probability of its word one order down.
{% if lower %}
select seen.*, below.share as lower_probability from {{ counts }} as seen
inner join {{ lower }} as below on below.history = seen.history[2:] and below.word = seen.word
{% else %}
select *, 1 / {{ outcomes }} as lower_probability from {{ counts }}
{% endif %}
