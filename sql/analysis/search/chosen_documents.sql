-- One row per document that has a value, or that has another. A blank is no value.
select document from {{ values }}
where trim(cast(value as varchar)) {{ ("not in ('', " if is_negated else "in (") | sql }}{{ value }})
{% if citations %}
union
select document from {{ citations }} where citation = {{ value }}
{% endif %}
