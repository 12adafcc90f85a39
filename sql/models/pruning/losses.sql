-- One row per n-gram: the relative entropy between the model with it and without it (Stolcke, 1998).
-- Without it, its word backs off, and its history's weight changes to keep the sum at 1.
with paired as (
    select
        {{ history(n, "stored") }},
        stored.word,
        greatest(stored.probability, 1e-100) as p,
        greatest(below.probability, 1e-100) as q
    from {{ stored }} as stored
    inner join {{ lower }} as below using ({{ ngram(n - 1) }})
),

-- What the listed words leave to all others, at this order and one down.
unlisted as (
    select {{ history(n) }}, greatest(1 - sum(p), 1e-15) as p_left, greatest(1 - sum(q), 1e-15) as q_left
    from paired
    group by {{ history(n) }}
),

reweighted as (
    select *, p_left / q_left as weight, (p_left + p) / (q_left + q) as new_weight
    from paired
    inner join unlisted using ({{ history(n) }})
)

-- A model overrates what it has seen once, and longer n-grams most, so a first sighting counts for
-- little. The two fractions did best on the held-out part of a novel.
select
    {{ ngram(n) }},
    frequency
    * (p * ln(p / (new_weight * q)) + p_left * ln(weight / new_weight))
    * (1 - (1 - {{ 0.3 if n == 2 else 0.01 }}) / greatest(sightings, 1)) as loss
from reweighted
inner join {{ evidence }} using ({{ ngram(n) }})
