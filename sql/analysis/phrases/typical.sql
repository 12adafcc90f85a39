-- One row per phrase that the other text uses less. Its `score` is now the G² of the two rates.
with compared as (
    select
        phrases.* exclude (score),
        coalesce(theirs.count, 0) as count_against,
        (phrases.count + count_against) / (size + {{ size_against }}) as rate
    from {{ phrases }} as phrases
    left join {{ against_counts }} as theirs using (ngram)
)

select
    * exclude (rate),
    2 * (
        count * ln(count / size / rate)
        + if(count_against = 0, 0, count_against * ln(count_against / {{ size_against }} / rate))
    ) as score
from compared
where count / size > rate
