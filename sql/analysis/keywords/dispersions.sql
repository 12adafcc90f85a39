-- The same n-grams, with how each is spread over the parts of its side, and of the others.
--
-- Gries's DP is half the sum of |share of the uses - share of the words| over all parts. Both
-- kinds of share sum to 1, so it is also the sum of the excesses, which only parts with a use have.
with dispersions as (
    select
        chosen.side,
        {{ words(n) }},
        sum(greatest(count / count_a - size / size_a, 0)) filter (where uses.side = chosen.side) as dispersion_a,
        sum(greatest(count / count_b - size / size_b, 0)) filter (where uses.side <> chosen.side) as dispersion_b
    from {{ uses }} as uses
    inner join {{ chosen }} as chosen using ({{ words(n) }})
    group by chosen.side, {{ words(n) }}
)

select * exclude (q_value, size_a, size_b), q_value
from {{ chosen }} as chosen
inner join dispersions using (side, {{ words(n) }})
