-- The same n-grams, with how each is spread over the samples of its side, and of the others.
--
-- Gries's DP is half the sum of |share of the uses - share of the words| over all samples. Both
-- kinds of share sum to 1, so it is also the sum of the excesses, which only samples with a use have.
with dispersions as (
    select
        chosen.side,
        {{ words(n) }},
        round(sum(greatest(count / count_a - size / size_a, 0)) filter (where uses.side = chosen.side), 12) as dispersion_a,
        round(sum(greatest(count / count_b - size / size_b, 0)) filter (where uses.side <> chosen.side), 12) as dispersion_b
    from {{ uses }} as uses
    inner join {{ sizes }} as sizes using (side, sample)
    inner join {{ chosen }} as chosen using ({{ words(n) }})
    group by chosen.side, {{ words(n) }}
)

select * exclude (q_value, significant, size_a, size_b), q_value, significant
from {{ chosen }} as chosen
inner join dispersions using (side, {{ words(n) }})
