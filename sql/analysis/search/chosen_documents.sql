-- One row per document that has a value.
select document from {{ values }} where trim(cast(value as varchar)) = {{ value }}
{% if citations %}
union
select document from {{ citations }} where citation = {{ value }}
{% endif %}
