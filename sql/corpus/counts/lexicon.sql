-- One row per word that a model knows. Ids go by frequency, which evens out the shards.
select place - 1 + {{ FIRST_WORD }} as id, word
from {{ by_frequency }}
{% if size %}
where place <= {{ size }}
{% endif %}
