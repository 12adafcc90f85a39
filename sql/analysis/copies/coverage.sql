-- One row per sentence that a shared n-gram, or a short document of the second text, touches.
with matches as (
    select place, {{ n }} as size, first_sentence, last_sentence, occurrences, against_first, against_last
    from {{ shared_ngrams }}
{% if contained %}
    union all
    select place, words, first_sentence, last_sentence, occurrences, against_sentence, against_sentence
    from {{ contained }}
{% endif %}
),

-- Matches overlap, so each counts only the words after the end of those before.
touches as (
    select
        *,
        greatest(
            place - size,
            max(place) over (order by place - size, place rows between unbounded preceding and 1 preceding)
        ) as covered_before
    from matches
),

spread as (
    select *, unnest(range(first_sentence, last_sentence + 1)) as sentence from touches
)

select
    sentence,
    count(case when first_sentence = last_sentence and size = {{ n }} then 1 end) as shared_ngrams,
    sum(greatest(least(place, last_place) - greatest(covered_before, last_place - words), 0)) as covered,
    bool_or(place >= last_place and place - size <= last_place - words) as is_enclosed,
    -- A rare n-gram that lies inside the sentence best locates its source.
    arg_min(
        case when last_sentence = sentence then against_last else against_first end,
        (first_sentence <> last_sentence, last_sentence <> sentence, -size, occurrences, place)
    ) as source
from spread
inner join {{ lengths }} using (sentence)
group by sentence
