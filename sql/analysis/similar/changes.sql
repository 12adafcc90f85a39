-- One row per word that both texts use often enough: how far its company differs, and a test of that.
-- `own`, `other` and `mixed` are mean products of its contexts in two different folds: both of the
-- first text, both of the second, or one of each. No fold meets itself, so the noise of a rare word
-- adds nothing to their `distance`, which is about one minus a cosine.
-- `gap` is the squared distance between the two texts' mean contexts. Were each fold as likely to lie
-- on the other side of their common mean, it would have the mean `chance`, the variance `spread` and
-- the third moment `skew`. A shifted chi-square matches those, in Wilson and Hilferty's normal form.
with matched as (
    select
        *,
        least(greatest((own + other - 2 * mixed) / greatest(own + other, 1e-12), 0), 1) as distance,
        least(greatest(8 * pow(spread, 3) / pow(greatest(skew, 1e-100), 2), 1), 1000) as freedom,
        sqrt(spread * freedom / 2) as scale,
        2 / (9 * freedom) as variance,
        (cbrt(1 + (gap - chance) / scale) - 1 + variance) / sqrt(variance) as z,
        abs(z) / sqrt(2) as x,
        -- How far chance alone exceeds its mean, once in a thousand times.
        scale * (pow(1 - variance + 3.090232 * sqrt(variance), 3) - 1) as reach
    from {{ moments }}
    where spread > 0
),

-- A word has two rows: with its contexts as they are, and less the shift that all words share.
-- It must pass in both, since a new style moves every word, and removing that moves a steady one.
tested as (
    select
        place,
        round(min(if(gap - chance > reach, distance * (1 - reach / (gap - chance)), 0)), 6) as change,
        max(if(z > 0, {{ erfc("x") }} / 2, 1 - {{ erfc("x") }} / 2)) as p_value
    from matched
    group by place
)

select word, change, counts.count, counts_against.count as count_against, p_value
from tested
inner join {{ lexicon }} as lexicon using (place)
inner join {{ counts }} as counts using (word)
inner join {{ counts_against }} as counts_against using (word)
where least(counts.count, counts_against.count) >= {{ min_count }}
