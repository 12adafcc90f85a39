-- One row per table or view that is defined in a shell.
select table_name as name, lower(table_type) as kind
from information_schema.tables
