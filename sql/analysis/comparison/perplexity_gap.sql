-- One row per pair, and word of a text's held-out sentences that costs another text's model more
-- bits than it costs the text's own, with its share of the whole gap between the two.
-- Texts hold out unequal amounts, so only `bits_per_token` compares across them.
with own as (
    select tested_on, sentence, position, test_words.word, scored.probability
    from {{ scored }} as scored
    inner join {{ in_words }} as test_words using (tested_on, sentence, position)
    where trained_on = tested_on
),

costs as (
    select
        trained_on,
        tested_on,
        own.word,
        count(*) as count,
        round(sum(log2(own.probability / other.probability)), 10) as bits
    from own
    inner join {{ scored }} as other using (tested_on, sentence, position)
    where trained_on <> tested_on
    group by trained_on, tested_on, own.word
),

shares as (
    select
        *,
        bits / sum(count) over pair as bits_per_token,
        row_number() over (pair order by bits desc, word) as rank,
        case when sum(bits) over pair > 0 then bits / sum(bits) over pair end as share
    from costs
    window pair as (partition by trained_on, tested_on)
)

select trained_on, tested_on, word, count, bits, share, bits_per_token
from shares
inner join {{ pairs }} using (trained_on, tested_on)
where bits > 0
{% if top %}
    and rank <= {{ top }}
{% endif %}
order by place, rank
