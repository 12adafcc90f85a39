-- One row per prediction, at the unigrams. A word outside a closed vocabulary is impossible.
select
    predictions.*,
{% if detailed %}
    count_1,
    occurrences_1,
    share_1,
    history_count_1,
    history_occurrences_1,
    handed_down_1,
{% endif %}
    coalesce(probability_0, 0) as probability_0,
    coalesce(matched_1, 0) as matched_1,
    coalesce(probability_1, 0) as probability_1
from {{ predictions }} as predictions
left join {{ unigrams }} using (word)
