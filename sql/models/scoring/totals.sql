-- One row per group of predictions. Zeros are counted apart, since ln(0) is no number.
with sums as (
    select
{% for key in keys %}
        {{ key | sql }},
{% endfor %}
        count(*) as predictions,
        count(case when word = {{ UNK }} then 1 end) as oov,
        count(case when probability = 0 then 1 end) as zeros,
        count(case when probability = 0 and word <> {{ UNK }} then 1 end) as zeros_known,
        sum(ln(nullif(probability, 0))) as nats,
        sum(case when word <> {{ UNK }} then ln(nullif(probability, 0)) end) as nats_known
    from {{ scored }}
{% if keys %}
    group by {{ keys | map("sql") | list }}
{% endif %}
),

logs as (
    select
        *,
        case when zeros > 0 then cast('-inf' as double) else nats end as ln_probability,
        case when zeros_known > 0 then cast('-inf' as double) else nats_known end as ln_known
    from sums
)

select
{% for key in keys %}
    {{ key | sql }},
{% endfor %}
    predictions,
    oov,
    zeros,
    ln_probability / ln(10) as log10_probability,
    exp(-ln_probability / predictions) as perplexity,
    exp(-ln_known / nullif(predictions - oov, 0)) as perplexity_known,
    (0 - ln_probability) / predictions / ln(2) as cross_entropy
from logs
