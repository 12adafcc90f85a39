-- One row per sentence at either end of its text's scores. None is listed twice.
with located as (
{% for sentences, documents, citations in texts %}
{% if not loop.first %}
    union all
{% endif %}
    select {{ loop.index0 }} as side, document, chapter, citation, sentence, text as quote
    from {{ sentences }}
    left join {{ documents }} using (document)
    left join {{ citations }} using (sentence)
{% endfor %}
),

quotes as (
    select *
    from {{ scores }}
    inner join located using (side, sentence)
    qualify row_number() over (partition by side, quote order by sentence) = 1
),

ends as (
    select
        *,
        row_number() over (partition by side order by score desc, sentence) as from_top,
        count(*) over (partition by side) + 1 - from_top as from_bottom
    from quotes
)

select
    text,
    case when from_top < from_bottom then 'most' else 'least' end as kind,
    least(from_top, from_bottom) as rank,
    document,
    chapter,
    sentence,
    trim(regexp_replace(quote, '\s+', ' ', 'g')) as quote,
    score,
    citation
from ends
inner join {{ sides }} using (side)
where least(from_top, from_bottom) <= {{ top }} and from_top <> from_bottom
order by side, kind desc, rank
