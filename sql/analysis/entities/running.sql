-- One row per token, as a name is sought: in lower case, without a possessive's ending.
-- Where a word is commoner in lower case, as "will" is, the capital that opens a sentence says nothing.
with forms as (
    select
        token,
        regexp_replace(form, {{ ending }}, '\1') as written,
        regexp_replace(word, {{ ending }}, '\1') as lowered,
        not is_punctuation and not regexp_matches(form, '^\p{Ll}') as has_capital,
        sum(if(has_capital, -count, count)) over (partition by lowered) > 0 as is_ordinary
    from {{ vocabulary }}
    inner join {{ token_counts }} as counts using (token)
)

select
    sentence,
    position,
    pos,
    entity,
    opens_entity,
    written,
    lowered,
    has_capital and not (is_ordinary and position <= 2) as is_capital
from {{ tokens }}
inner join forms using (token)
