-- One row per document of a text, with its label as text; null if it has none.
-- An expression such as floor(year / 10) gives whole numbers a point, which is left out.
select
    document,
    id,
    title,
    nullif(
        if(typeof(value) = 'DOUBLE' and {{ is_expression }}, regexp_replace(cast(value as varchar), '\.0$', ''), trim(cast(value as varchar))),
        ''
    ) as label
from {{ values }}
