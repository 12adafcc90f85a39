-- One row per type of entity. A span is correct only if its type and both its ends are.
select
    label,
    count(gold.label) as support,
    count(predicted.label) as chosen,
    count(case when gold.label = predicted.label then 1 end) as correct
from {{ gold }} as gold
full join {{ predicted }} as predicted using (label, first_token, last_token)
group by label
