-- One row per sentence of a corpus that has words. `last_place` counts the words up to its end.
with counted as (
    select sentence, count(*) as words from {{ stream }} group by sentence
)

select sentence, words, cast(sum(words) over (order by sentence) as bigint) as last_place
from counted
