-- Bayes' rule. One row per document and label; `place` 1 is the likeliest.
with likelihoods as (
    select document, label, sum(log10_likelihood) as log10_likelihood
    from {{ word_costs }}
    group by document, label
),

joint as (
    select
        documents.document,
        id,
        priors.label,
        documents.label as actual,
        prior,
        coalesce(likelihoods.log10_likelihood, 0) as log10_likelihood,
        log10(prior) + coalesce(likelihoods.log10_likelihood, 0) as log10_joint
    from {{ labels }} as documents
    cross join {{ priors }} as priors
    left join likelihoods on likelihoods.document = documents.document and likelihoods.label = priors.label
),

-- Relative to the likeliest, since the likelihoods themselves are too small for a float.
relative as (
    select *, pow(10, log10_joint - max(log10_joint) over (partition by document)) as odds
    from joint
)

select
    * exclude (odds),
    odds / sum(odds) over (partition by document) as posterior,
    row_number() over (partition by document order by round(log10_joint, 7) desc, label) as place
from relative
