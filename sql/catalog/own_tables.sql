-- One row per table or view that is defined in a database, other than a command's own steps.
select table_name as name, lower(table_type) as kind, table_comment as comment
from information_schema.tables
where not regexp_full_match(table_name, 'staged_\w+_\d+')
