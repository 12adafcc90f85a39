-- One row per topic: its share of the text, and its first words.
with totals as (
    select topic, sum(millionths) / sum(tokens) / 1e6 as share from {{ shares }} group by topic
)

select topic, share, words, stability
from totals
inner join {{ topics }} as topics using (topic)
order by topic
