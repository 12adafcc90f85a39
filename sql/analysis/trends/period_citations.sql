-- One row per period that is a single document, with its citation.
select period, any_value(citation) as citation
from {{ periods }}
inner join {{ citations }} using (document)
group by period
having count(*) = 1
