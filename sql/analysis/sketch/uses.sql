-- One row per spelling and part of speech of some tokens, commonest first.
select word, pos, count(*) as count
from {{ nodes }}
group by all
order by count desc, pos
