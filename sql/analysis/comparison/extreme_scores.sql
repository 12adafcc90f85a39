-- One row per sentence that has one of its text's few highest or lowest scores.
with distinct_scores as (
    select distinct side, score from {{ scores }}
),

ends as (
    select side, score
    from distinct_scores
    qualify least(row_number() over (partition by side order by score), row_number() over (partition by side order by score desc)) <= {{ top + 1 }}
)

select * from {{ scores }} semi join ends using (side, score)
