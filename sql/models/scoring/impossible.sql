-- The first n-grams of a text that a model gave no probability at all.
with first_zeros as (
    select sentence, position
    from {{ scored }}
    where probability = 0
    order by sentence, position
    limit {{ top }}
)

select
    concat_ws(
        ' ',
        case when {{ boundaries }} and zeros.position < {{ n }} then '<BOS>' end,
        string_agg(coalesce(form, '<EOS>'), ' ' order by tokens.position)
    ) as ngram
from first_zeros as zeros
inner join {{ tokens }} as tokens
    on tokens.sentence = zeros.sentence
    and zeros.position - tokens.position between 0 and {{ n - 1 }}
left join {{ spellings }} using (token)
group by zeros.sentence, zeros.position
order by zeros.sentence, zeros.position
