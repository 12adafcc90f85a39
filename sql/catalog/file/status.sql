create macro lmsql_stale() as error({{ message }});

-- One row: whether the warehouse is as it was when the catalog was written. Its state leaves out
-- derived tables and indexes. An older release's manifest has none, and is known by its checksum.
create view catalog_status as
select
    {{ warehouse }} as warehouse,
    coalesce(bool_or(contains(content, {{ state }}) or sha256(content) = {{ digest }}), false) as is_current
from read_text({{ manifest }})
