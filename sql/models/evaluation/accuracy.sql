-- One row: how often the word that came was a model's first guess, or among its first five.
select
    {{ place }} as place,
    count(case when guess = 1 then 1 end) / nullif(count(*), 0) as top_1_accuracy,
    count(guess) / nullif(count(*), 0) as top_5_accuracy
from {{ guessed }}
