-- One row per table or view that is defined in a database.
select table_name as name, lower(table_type) as kind, table_comment as comment
from information_schema.tables
