-- One row: the highest id that is a whole number, from which appended rows are numbered on.
select coalesce(max(try_cast(id as bigint)), 0) as number
from {{ documents }}
where regexp_full_match(id, '[1-9][0-9]{0,17}')
