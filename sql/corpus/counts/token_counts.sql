-- One row per written form that a text uses.
select token, {{ ("cast(sum(count) as bigint)" if is_counted else "count(*)") | sql }} as count
from {{ tokens }}
group by token
