-- One row per n-gram that pruning keeps, as it is stored. The shares of the others go to what
-- their history hands down. A model that backs off works its weights out for the kept ones alone.
{% set is_kept = ("is_kept" if threshold is none else "occurrences > " ~ threshold) | sql %}
with dropped as (
    select {{ history(n) }}, sum(share) as dropped_share
    from {{ estimates }}
    where not ({{ is_kept }})
    group by {{ history(n) }}
)

select
    {{ history(n) }},
    word,
    count,
    occurrences,
    history_count,
    history_occurrences,
    share,
    handed_down + coalesce(dropped_share, 0) as handed_down
from {{ estimates }}
left join dropped using ({{ history(n) }})
where {{ is_kept }}
