-- One row per word that is compared: the commonest, with the mean and deviation of their rates.
-- A word whose rate is the same everywhere says nothing, and has no z-score.
with rates as (
    select word, count, count / sum(count) over (partition by item) as rate from {{ counts }}
),

moments as (
    select
        word,
        sum(count) as uses,
        sum(rate) / any_value(items) as mean,
        sqrt(greatest(sum(rate * rate) - any_value(items) * mean * mean, 0) / (any_value(items) - 1)) as deviation
    from rates
    cross join (select count(distinct item) as items from {{ counts }}) as whole
    where word is not null
{% if stopwords %}
        and not list_has_any({{ ("string_split(word, ' ')" if is_ngram else "[word]") | sql }}, (select coalesce(list(word), []) from {{ stopwords }}))
{% endif %}
    group by word
    having 100 * count(*) >= {{ cull }} * any_value(items) and deviation > 1e-6 * mean
)

select row_number() over (order by uses desc, word) as place, word, mean, deviation
from moments
order by place
limit {{ most }}
