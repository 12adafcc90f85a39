-- One row per seen history.
select
    {{ history(n) }},
    cast(sum(count) as bigint) as history_count,
    count(*) as followers,
    count(case when count = 1 then 1 end) as followers_once,
    count(case when count = 2 then 1 end) as followers_twice,
    cast(sum(occurrences) as bigint) as history_occurrences
from {{ counts }}
group by {{ history(n) }}
