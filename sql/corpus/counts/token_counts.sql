-- One row per written form that a text uses.
select token, count(*) as count
from {{ tokens }}
group by token
