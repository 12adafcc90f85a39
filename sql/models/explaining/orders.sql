-- One row per order of one prediction, from the uniform floor up, with the numbers that
-- sql/models/scoring/step.sql joined there. `c` and `total` are the counts that the estimator read.
{% for ngram in ngrams %}
{% set n = loop.index %}
select
    {{ n }} as n,
    {{ ngram }} as ngram,
    occurrences_{{ n }} as occurrences,
    history_occurrences_{{ n }} as history_occurrences,
    count_{{ n }} as c,
    history_count_{{ n }} as total,
    share_{{ n }} as share,
    handed_down_{{ n }} is not null as is_history_seen,
    coalesce(handed_down_{{ n }}, {{ unseen_weight }}) as handed_down,
    probability_{{ 0 if family == "single-order" else n - 1 }} as lower_probability,
    probability_{{ n }} as probability,
    probability_0 > 0 as is_outcome,
    -- Where it is false, an n-gram may have been seen though the model holds no count of it.
    {{ is_whole[n - 1] }} as is_whole
from {{ steps }}
union all
{% endfor %}
select
    0, null, null, null, null, null, null, null, null, null, probability_0, probability_0 > 0, false
from {{ steps }}
