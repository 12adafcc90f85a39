-- One row per document that repeats an earlier one, with the earliest that it was found to repeat.
with ranked as (
    select *, row_number() over (partition by document order by earlier) as choice
    from {{ confirmed }}
)

select
    ranked.document,
    own.id,
    earlier as duplicate_of,
    similarity,
    repeated.id as duplicate_of_id
{% if has_url %}
    , own.url
{% endif %}
{% if against_has_url %}
    , repeated.url as duplicate_of_url
{% endif %}
from ranked
inner join {{ documents }} as own on own.document = ranked.document
inner join {{ against_documents }} as repeated on repeated.document = earlier
where choice = 1
order by ranked.document
