-- One row per document, with its two likeliest labels. `correct` is null unless the document has
-- a label that training knows. With no known word and equal priors, nothing decides, so it gets none.
{% set is_decided = "(best.log10_likelihood <> 0 or best.prior <> rival.prior)" %}
select
    document,
    best.id,
    case when {{ is_decided | sql }} then best.label end as predicted,
    best.prior,
    best.log10_likelihood,
    best.posterior,
    case when {{ is_decided | sql }} then rival.label end as runner_up,
    best.log10_joint - rival.log10_joint as log10_odds,
    best.actual,
    case when {{ is_decided | sql }} and best.actual in (select label from {{ priors }}) then best.actual = best.label end as correct
from {{ posteriors }} as best
inner join {{ posteriors }} as rival using (document)
where best.place = 1 and rival.place = 2
