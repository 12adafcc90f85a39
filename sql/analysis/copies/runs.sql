-- One row per shared run of words that lies inside no longer one, by the places of its first word
-- and its last. A run is n-grams that follow one another in both texts, or a whole short document
-- of either.
with chained as (
    select *, place - dense_rank() over (partition by shift order by place) as run
    from {{ alignments }}
{% if is_self %}
    where document <> against_document
{% endif %}
),

found as (
    select document, against_document, min(place) - {{ n - 1 }} as first_place, max(place) as last_place
    from chained
    group by document, against_document, shift, run
    union all
    select whole.document, theirs.document, place - words + 1, place
    from {{ whole_documents }} as whole
    inner join {{ against_sentences }} as theirs on theirs.sentence = whole.against_first
    union all
    select document, against_document, place - words + 1, place from {{ contained }}
)

select *, last_place - first_place + 1 as words
from found
qualify last_place > coalesce(
    max(last_place) over (
        order by first_place, last_place desc, against_document
        rows between unbounded preceding and 1 preceding
    ),
    0
)
