-- One row per document that has a label.
select document from {{ labels }} where label = {{ label }}
