-- One row per document, with its measures and then its metadata.
select
    document,
    id,
    measures.* exclude (document)
{%- for column, name in metadata %},
    documents.{{ column }} as {{ name }}
{%- endfor %}

from {{ measures }} as measures
inner join {{ documents }} as documents using (document)
order by document
