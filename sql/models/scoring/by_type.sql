-- One row per word of a text, with the bits of surprise that it cost. Unknown words stay apart.
with per_token as (
    select
        scored.word as id,
        tokens.token,
        count(*) as count,
        count(case when probability = 0 then 1 end) as zeros,
        0 - sum(log2(nullif(probability, 0))) as bits
    from {{ scored }} as scored
    left join {{ tokens }} as tokens using (sentence, position)
    group by scored.word, tokens.token
),

per_word as (
    select
        case when id = {{ EOS }} then '<EOS>' else spellings.word end as word,
        cast(sum(count) as bigint) as count,
        id = {{ UNK }} as is_oov,
        case when sum(zeros) > 0 then cast('inf' as double) else sum(bits) end as bits
    from per_token
    left join {{ spellings }} as spellings using (token)
    group by id, spellings.word
)

select
    word,
    count,
    is_oov,
    bits,
    bits / count as mean_bits,
    -- An infinite total has no shares.
    bits / nullif(nullif((select sum(bits) from per_word), cast('inf' as double)), 0) as share
from per_word
