-- One row for each other word, with the cosine of its vector and the sought word's. Both have length 1.
select
{% if label is not none %}
    {{ label }} as label,
{% endif %}
    word,
    round(cast(list_dot_product(vector, sought) as double), 6) as similarity
from {{ vectors }}
cross join (select vector as sought from {{ vectors }} where word = {{ word }})
where word <> {{ word }} and count >= {{ min_count }}
