-- One row per label, then the averages; or the positive label's row alone.
with listed as (
    select 1 as section, label, precision, recall, f1, support
    from {{ label_scores }}
{% if positive is not none %}
    where label = {{ positive }}
{% else %}
    where label is not null
    union all
    -- Leaving an undefined ratio out would reward never predicting a hard label.
    select
        2 as section,
        'macro' as label,
        avg(coalesce(precision, 0)) as precision,
        avg(coalesce(recall, 0)) as recall,
        avg(f1) as f1,
        cast(sum(support) as bigint) as support
    from {{ label_scores }}
    where label is not null
    union all
    select 3 as section, 'micro' as label, precision, recall, f1, support
    from {{ label_scores }}
    where label is null
{% endif %}
),

overall as (
    select recall as accuracy from {{ label_scores }} where label is null
)

select label, precision, recall, f1, support, accuracy
from listed
cross join overall
order by section, try_cast(label as double), label
