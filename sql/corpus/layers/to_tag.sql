-- One row per sentence to be tagged, with its text and tokens. A phrase gets its spaces back.
with tokenized as (
    select
        sentence,
        list(token order by position) as tokens,
        list({{ ("if(form = '_', form, replace(form, '_', ' '))" if has_phrases else "form") | sql }} order by position) as forms
    from {{ tokens }}
    inner join {{ vocabulary }} as vocabulary using (token)
    where sentence in (select sentence from {{ due }})
    group by sentence
)

select tokenized.*, text
from tokenized
inner join {{ sentences }} as sentences using (sentence)
order by sentence
