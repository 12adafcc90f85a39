-- One row per sentence of the documents that have a value.
select sentence
from {{ sentences }}
where document in (select document from {{ values }} where trim(cast(value as varchar)) = {{ value }})
{% if citations %}
    or document in (select document from {{ citations }} where citation = {{ value }})
{% endif %}
