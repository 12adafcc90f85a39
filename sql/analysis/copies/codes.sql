-- One row per written form, with a random number of 56 bits for the word that it counts as.
-- The engines' own hashes differ, so this is read from the hex digits of an MD5.
with kinds as (
    select
        token,
        case when word in ('–', '−') then '-' else word end as word,
        case
            when regexp_matches(word, '^[0-9]|^[b-hj-z]$') then 'operand'
            when not is_punctuation then 'word'
            when word in ('(', '[') then 'opening'
            when word in (')', ']', '!', '-', '–', '·', '′', chr(39)) then 'doubtful'
            -- Unicode files some operators under punctuation. The second branch is an emoticon.
            when regexp_matches(word, '[\p{Sm}\p{Sc}\p{So}*/\\%‰&#@^{}]|^[:;].?[()dpo]$') then 'symbol'
            else 'prose'
        end as kind
    from {{ spellings }}
),

digests as (
    select token, kind, md5({{ seed }} || ':' || word) as digest from kinds
)

select
    token,
    kind in ('word', 'operand') as is_word,
    kind = 'symbol' as is_symbol,
    kind in ('symbol', 'operand') as is_formula,
    kind in ('opening', 'doubtful') as may_be_operator,
    kind = 'opening' as is_opening,
{% for k in range(14) %}
    {{ "+ " | sql if k else "" | sql }}cast(instr('123456789abcdef', substr(digest, {{ k + 1 }}, 1)) as bigint) * {{ 16 ** k }}
{% endfor %}
    as code
from digests
