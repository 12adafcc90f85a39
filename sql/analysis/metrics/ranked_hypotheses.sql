-- One row per hypothesis, with its rank in its list before and after the model's score is added.
with combined as (
    select
        hypotheses.*,
        log10_probability,
{% if has_score %}
        score as given,
{% else %}
        0 as given,
{% endif %}
        (1 - {{ weight }}) * given
{% if weight %}
        + {{ weight }} * log10_probability
{% endif %}
        + {{ length_bonus }} * coalesce(predictions, 0) as combined_score
    from {{ hypotheses }} as hypotheses
    left join {{ model_scores }} using (document)
)

select
    *,
    min(place) over (partition by id) as list_place,
    row_number() over (partition by id order by given desc, place) as given_rank,
    -- Rounded, since the order of a sum's terms must not break a tie.
    row_number() over (
        partition by id order by round(combined_score, 9) desc nulls last, given desc, place
    ) as new_rank
from combined
