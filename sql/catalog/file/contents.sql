-- One row per table, view or macro of a catalog file. lmsql comments on all but its inner macros.
select 'table' as kind, table_name as name, false as is_ours
from duckdb_tables()
where schema_name = 'main'
union
select 'view', view_name, comment is not null
from duckdb_views()
where schema_name = 'main' and not internal
union
select if(function_type = 'macro', 'macro', 'macro table'), function_name, comment is not null or starts_with(function_name, 'lmsql_')
from duckdb_functions()
where schema_name = 'main' and not internal and function_type in ('macro', 'table_macro')
