-- One row: how many documents, works and periods there are. A cell is one group in one period.
select
    count(*) as documents,
    count(distinct work) as works,
    count(distinct whole) as wholes,
    count(distinct period) as periods,
    count(distinct (label, period)) as cells,
    count(distinct (label, period, work)) as works_in_cells
from {{ documents }}
