-- One row per sentence of the first text. It is a duplicate if all its n-grams are shared; or,
-- being too short for any, if it has a twin or lies inside a shared one. Its twin is the same
-- sentence in the second text, or the place that has the whole of its short document.
with twins as (
    select first_sentence as sentence, against_first as twin, 1 as choice from {{ same_sentences }}
{% if whole_documents %}
    union all
    select sentence, against_first, 2
    from {{ sentences }}
    inner join {{ whole_documents }} using (document)
    semi join {{ lengths }} using (sentence)
{% endif %}
),

measured as (
    select
        document,
        sentence,
        coalesce(words, 0) as words,
        greatest(words - {{ n - 1 }}, 0) as ngrams,
        coalesce(shared_ngrams, 0) as shared_ngrams,
        coalesce(covered, 0) as covered,
        coalesce(
            twin is not null or is_enclosed or (words >= {{ n }} and shared_ngrams = words - {{ n - 1 }}),
            false
        ) as is_duplicate,
        case when is_enclosed then source else coalesce(twin, source) end as against_sentence
    from {{ sentences }}
    left join {{ lengths }} using (sentence)
    left join {{ coverage }} using (sentence)
    left join (select sentence, arg_min(twin, choice) as twin from twins group by sentence) using (sentence)
)

select
    * exclude (covered),
    cast(case when is_duplicate then words else covered end as bigint) as shared_words
from measured
