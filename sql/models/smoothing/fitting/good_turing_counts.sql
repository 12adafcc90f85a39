-- Gale and Sampson's Simple Good-Turing. One row per order and count r, with its r*.
with neighbours as (
    select
        n,
        r,
        ngrams,
        lag(r, 1, 0) over by_count as previous_r,
        lead(r) over by_count as next_r,
        case when lead(r) over by_count = r + 1 then lead(ngrams) over by_count end as one_more
    from {{ counts_of_counts }}
    window by_count as (partition by n order by r)
),

-- Large counts are sparse, so each n(r) is spread over the gap around it.
spread as (
    select
        *,
        2 * ngrams / (coalesce(next_r, 2 * r - previous_r) - previous_r) as z,
        one_more / ngrams as ratio
    from neighbours
),

fitted_lines as (
    select n, regr_slope(ln(z), ln(r)) as slope
    from spread
    group by n
    having count(*) > 1
),

candidates as (
    select
        *,
        (r + 1) * ratio as turing,
        (r + 1) * power((r + 1) / r, slope) as smoothed,
        (r + 1) * sqrt(ratio / ngrams * (1 + ratio)) as deviation
    from spread
    inner join fitted_lines using (n)
),

-- Turing's own estimate serves until it first agrees with the line, or has no n(r + 1).
judged as (
    select
        *,
        min(case when r = previous_r + 1 and abs(turing - smoothed) > 1.96e0 * deviation then 1 else 0 end)
            over (partition by n order by r) = 1 as uses_turing
    from candidates
)

select n, r, ngrams, slope, uses_turing, case when uses_turing then turing else smoothed end as r_star
from judged
