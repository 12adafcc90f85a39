-- One row per value that a layer has, commonest first.
select {{ layer | sql }} as value
from {{ layers }}
where {{ layer | sql }} is not null
group by value
order by count(*) desc, value
