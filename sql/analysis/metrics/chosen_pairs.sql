-- One row per n-best list: its reference, and the hypothesis that one ranking puts first.
select line, reference, hypothesis
from {{ ranked }}
where {{ rank | sql }} = 1
order by list_place
