-- One row per prediction, with its word's place among the model's first guesses, if it has one.
with placed as (
    select
        sentence,
        position,
        case
{% for n in range(guesses | length, 0, -1) %}
            when predictions.h{{ n - 1 }} is not null then at_{{ n }}.guess
{% endfor %}
        end as guess
    from {{ predictions }} as predictions
{% for listed in guesses %}
    left join {{ listed }} as at_{{ loop.index }} using ({{ history(loop.index) }}, word)
{% endfor %}
)

select sentence, position, case when guess <= {{ most }} then guess end as guess
from placed
