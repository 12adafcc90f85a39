-- One row per order: how a probability comes about. The last row's is the model's answer.
with defaults as (
    select
        *,
        case when is_whole then 0 end as no_count,
        -- A word outside the vocabulary never meets the unigrams' total or weight.
        case when is_whole and n > 1 then 0 end as no_total
    from {{ arithmetic }}
)

select
    n,
    ngram,
    {{ word }} as word,
    cast(coalesce(occurrences, no_count) as bigint) as count,
    cast(coalesce(history_occurrences, no_total) as bigint) as history_count,
{% if adjusted %}
    cast(coalesce(c, no_count) as bigint) as adjusted,
    cast(coalesce(total, no_total) as bigint) as history_adjusted,
{% endif %}
    case when n > 0 then coalesce(share, 0) end as share,
    case when is_outcome or n > 1 then handed_down end as handed_down,
    lower_probability as lower,
    probability,
    arithmetic
from defaults
order by n
