-- One row per spelling and part of speech of some words, commonest first.
select {{ unit | sql }} as word, pos, count(*) as count
from {{ words }}
where {{ unit | sql }} in ({{ sought }})
group by all
order by count desc, pos
