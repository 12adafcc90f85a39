-- One row per sentence that a shared n-gram touches.
-- Shared n-grams overlap, so each counts only the words after the end of the one before.
with touches as (
    select
        *,
        greatest(place - {{ n }}, lag(place, 1, 0) over (order by place)) as covered_before
    from {{ shared_ngrams }}
),

spread as (
    select *, unnest(range(first_sentence, last_sentence + 1)) as sentence from touches
)

select
    sentence,
    count(case when first_sentence = last_sentence then 1 end) as shared_ngrams,
    sum(greatest(least(place, last_place) - greatest(covered_before, last_place - words), 0)) as covered,
    bool_or(place >= last_place and place - {{ n }} <= last_place - words) as is_enclosed,
    -- A rare n-gram that lies inside the sentence best locates its source.
    arg_min(
        case when last_sentence = sentence then against_last else against_first end,
        (first_sentence <> last_sentence, last_sentence <> sentence, occurrences, place)
    ) as source
from spread
inner join {{ lengths }} using (sentence)
group by sentence
