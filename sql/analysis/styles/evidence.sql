-- One row per word of a document: how far it favours the predicted label over the runner-up.
with weighed as (
    select
        document,
        predicted,
        runner_up,
        word,
        max(count) as count,
        sum(case when label = predicted then 1 else -1 end * costs.log10_likelihood) as log10_odds
    from {{ word_costs }} as costs
    inner join {{ verdicts }} using (document)
    where label in (predicted, runner_up)
    group by document, predicted, runner_up, word
)

select
    *,
    row_number() over (partition by document order by round(log10_odds, 7) desc, word) as place
from weighed
