-- One row per n-best list, in the order of the file: the hypothesis that now comes first.
select
    id,
    hypothesis,
    given_rank,
{% if has_score %}
    score,
{% endif %}
    log10_probability,
    combined_score
from {{ ranked }}
where new_rank = 1
order by list_place
