-- One row per part that has any words.
select side, part, cast(sum(count) as bigint) as size
from {{ part_counts }}
group by side, part
