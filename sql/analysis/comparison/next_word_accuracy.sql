-- One row per pair: how often one text's model guesses the next token of another's held-out
-- sentences, everywhere and just after the given words.
with marked as (
    select trained_on, tested_on, guess, places.sentence is not null as is_after
    from {{ guessed }}
    left join {{ places_after }} as places using (tested_on, sentence, position)
),

hits as (
    select
        trained_on,
        tested_on,
        count(*) as predictions,
        count(*) filter (where guess = 1) as top_1,
        count(guess) as top_5,
        count(*) filter (where is_after) as predictions_after,
        count(*) filter (where is_after and guess = 1) as top_1_after,
        count(guess) filter (where is_after) as top_5_after
    from marked
    group by trained_on, tested_on
)

select
    trained_on,
    tested_on,
    top_1 / predictions as top_1_accuracy,
    top_5 / predictions as top_5_accuracy,
    top_1_after / nullif(predictions_after, 0) as top_1_accuracy_after,
    top_5_after / nullif(predictions_after, 0) as top_5_accuracy_after,
    coalesce(predictions, 0) as predictions,
    coalesce(predictions_after, 0) as predictions_after
from {{ pairs }}
left join hits using (trained_on, tested_on)
order by place
