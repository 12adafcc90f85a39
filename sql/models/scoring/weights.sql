-- One row per seen history: the weight that it hands to the order below.
select
    {{ history(n) }},
    max(handed_down) as handed_down,
    max(history_count) as history_count,
    max(history_occurrences) as history_occurrences
from {{ estimates }}
group by {{ history(n) }}
