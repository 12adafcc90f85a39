-- One row per value that the matches have.
select
    value,
    count(*) as count,
    count(*) * 1e6 / nullif({{ size }}, 0) as per_million,
    count(distinct document) as documents
from {{ valued }}
inner join {{ sentences }} as sentences using (sentence)
group by value
having count(*) >= {{ min_count }}
