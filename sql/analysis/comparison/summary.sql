-- One row per text: its sizes, its sentences' length, and its lexical diversity, which is the
-- share of distinct words in a window, averaged over its whole windows. Errors are standard errors.
with of_sentences as (
    select
        side,
        avg(length) as mean_sentence_words,
        median(length) as median_sentence_words,
        stddev_samp(length) / sqrt(count(*)) as mean_sentence_words_error
    from {{ lengths }}
    group by side
),

windows as (
    select side, count(distinct word) / count(*) as diversity
    from {{ words }}
    group by side, (place - 1) // cast({{ window }} as bigint)
    having count(*) = {{ window }}
),

of_windows as (
    select
        side,
        avg(diversity) as diversity,
        stddev_samp(diversity) / sqrt(count(*)) as diversity_error
    from windows
    group by side
)

select
    sides.* exclude (side),
    mean_sentence_words,
    median_sentence_words,
    diversity,
    cast({{ window }} as bigint) as diversity_window,
    mean_sentence_words_error,
    diversity_error
from {{ sides }} as sides
left join of_sentences using (side)
left join of_windows using (side)
order by side
