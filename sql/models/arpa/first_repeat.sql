-- At most one row: two lines of a file that list the same n-gram.
select min(line) as first, max(line) as line
from {{ entries }}
group by {{ history(n) }}, word
having count(*) > 1
order by max(line)
limit 1
