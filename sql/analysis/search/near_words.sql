-- One row per typed word that a text lacks, with the word in it that is most like it.
with missing as (
    select distinct word as typed from {{ sought }}
    where word not in (select word from {{ word_counts }})
),

distances as (
    select typed, word, count, strip_accents(lower(typed)) as plain, strip_accents(lower(word)) as other
    from missing
    inner join {{ word_counts }} on abs(length(word) - length(typed)) <= 2
)

select typed, first(word order by damerau_levenshtein(plain, other), count desc, word) as word
from distances
where damerau_levenshtein(plain, other) <= least(length(typed) // 3, 2)
group by typed
