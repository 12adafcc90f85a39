-- One row per document that repeats an earlier one, with the earliest that it was found to repeat.
with ranked as (
    select *, row_number() over (partition by document order by earlier) as choice
    from {{ confirmed }}
)

select document, id, earlier as duplicate_of, similarity
from ranked
inner join {{ documents }} as documents using (document)
where choice = 1
order by document
