-- The same rows, with each `chain` broken wherever one of their columns jumps by more than a step.
{% set column = column | sql %}
with linked as (
    select *, coalesce({{ column }} - lag({{ column }}) over along <= {{ step }}, false) as is_linked
    from {{ rows }}
    window along as (partition by chain order by {{ column }})
{% if drops_lone %}
    qualify is_linked or lead({{ column }}) over along - {{ column }} <= {{ step }}
{% endif %}
)

select * exclude (is_linked) replace (
    hash(chain, max(case when not is_linked then {{ column }} end) over (partition by chain order by {{ column }})) as chain
)
from linked
