-- One row per written form. A word that another tool would take for a symbol gets a mark before it.
select
    token,
    case when regexp_matches(word, {{ pattern }}) then {{ mark }} || word else word end as word,
    is_punctuation
from {{ spellings }}
