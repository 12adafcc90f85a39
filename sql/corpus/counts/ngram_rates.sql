-- One row per n-gram, with its rate per million words of the whole text, or of its group.
select
{% if group_sizes %}
    label,
{% endif %}
    concat_ws(' ', {{ words(n) }}) as ngram,
    count,
    count * 1e6 / {{ size }} as per_million
from {{ counts }} as counts
{% if group_sizes %}
inner join {{ group_sizes }} as sizes using (label)
{% endif %}
