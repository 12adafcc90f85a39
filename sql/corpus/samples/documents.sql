-- One row per document of a text, with its side and sample. In a side of blocks it has no one sample.
select document, side, cast(case kind when 'work' then work when 'document' then document end as integer) as sample
from {{ works }} as works
inner join {{ sides }} as sides using (side)
