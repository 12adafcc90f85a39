-- One row: how large a text is.
with of_sentences as (
    select count(*) as documents, cast(coalesce(sum(sentences), 0) as bigint) as sentences
    from {{ outline }}
),

of_tokens as (
    select
        cast(coalesce(sum(count), 0) as bigint) as tokens,
        cast(coalesce(sum(count) filter (where not is_punctuation), 0) as bigint) as words,
        count(distinct word) filter (where not is_punctuation) as types,
        count(distinct form) as forms
    from {{ token_counts }}
    inner join {{ spellings }} using (token)
)

select documents, sentences, tokens, words, types, forms
from of_sentences
cross join of_tokens
