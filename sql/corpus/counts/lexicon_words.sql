-- One row per word that is common enough for a model to know, or that a list names.
select word, coalesce(count, 0) as count
from {{ word_counts }}
{% if listed %}
right join {{ listed }} using (word)
{% endif %}
where coalesce(count, 0) >= {{ min_count }}
{% if unknown_token is not none %}
    and word <> {{ unknown_token }}
{% endif %}
