-- One row per word and context that meet more often than chance would have them, with their
-- pointwise mutual information. Contexts count by the power 0.75, which restrains the rare ones
-- (Levy, Goldberg and Dagan, 2015). Decimals add up to the same in any order.
with met as not materialized (
    select first as place, second as context, weight from {{ pairs }} where second < {{ contexts }}
    union all
    select second, first, weight from {{ pairs }} where first <> second
),

by_word as (
    select place, sum(weight) as word_weight from met group by place
),

by_context as (
    select context, cast(pow(sum(weight), 0.75e0) as decimal(18, 4)) as smoothed from met group by context
),

chances as (
    select context, smoothed / sum(smoothed) over () as chance from by_context
)

select place, context, cast(ln(weight / word_weight / chance) as float) as pmi
from met
inner join by_word using (place)
inner join chances using (context)
where weight / word_weight > chance and weight >= {{ lightest }}
