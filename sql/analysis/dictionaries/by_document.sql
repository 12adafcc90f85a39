-- One row per category and document that uses it, for a dictionary of single words.
-- A token that fits two terms of a category takes the weight of the more exact.
with weights as (
    select term, token, arg_min(weight, entry) as weight
    from {{ parts }} as parts
    inner join {{ fitting }} as fitting using (word)
    group by term, token
)

select term, document, sum(count) as uses, sum(count * weight) as total, sum(count * weight * weight) as squares
from {{ counts }} as counts
inner join weights using (token)
group by term, document
