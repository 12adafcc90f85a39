-- One row per scored document, as metadata.
select document, {{ score | sql }} as {{ column }} from {{ rows }}
order by document
