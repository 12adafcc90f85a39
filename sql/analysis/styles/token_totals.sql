-- One row per token of the items' documents, with its word and its count in them all.
with totals as (
    select token, sum(count) as count
    from {{ by_document }}
    where document in (select document from {{ members }})
    group by token
)

select word, count
from totals
inner join {{ spellings }} as spellings using (token)
{% if punctuation != "keep" %}
where not is_punctuation
{% endif %}
