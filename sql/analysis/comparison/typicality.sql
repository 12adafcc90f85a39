-- One row per sentence of a quotable length: the mean, over its distinct words, of log2 of the
-- word's rate in the rest of its text over its mean rate in the other texts. Both rates get the
-- same floor, one use in the shortest text, so that length favours no text.
with in_sentences as (
    select side, sentence, rank, count(*) as uses
    from {{ words }}
    group by side, sentence, rank
),

contrasts as (
    select
        side,
        rank,
        count,
        words as size,
        (sum(rate) over (partition by word) - rate) / {{ others }} as other_rate
    from {{ rates }}
    inner join {{ ranks }} using (word)
    inner join {{ sides }} using (side)
)

select
    side,
    sentence,
    round(avg(log2(((count - uses) / size + {{ floor }}) / (other_rate + {{ floor }}))), 10) as score
from in_sentences
inner join contrasts using (side, rank)
group by side, sentence
having count(*) between {{ shortest }} and {{ longest }}
