-- One row per sentence of a text that is too short to hold an n-gram, with its words.
with short as (
    select document, sentence
    from {{ lengths }}
    inner join {{ sentences }} using (sentence)
    where words < {{ n }}
)

select
    document,
    sentence as first_sentence,
    sentence as last_sentence,
    list(word order by position) as wording
from {{ stream }}
inner join short using (sentence)
group by document, sentence
