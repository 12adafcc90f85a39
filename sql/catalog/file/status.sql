create macro lmsql_stale() as error({{ message }});

-- One row: whether the warehouse is as it was when the catalog was written.
create view catalog_status as
select
    {{ warehouse }} as warehouse,
    coalesce(max(sha256(content)) = {{ digest }}, false) as is_current
from read_text({{ manifest }})
