-- One row per document, as an item of its own.
select document, document as label from {{ labels }}
{% if labelled %}
where label is not null
{% endif %}
