-- One row per document that is whole in a text and too short to hold an n-gram.
-- `place` is that of its last word, and `wording` has its words from the last to the first.
with short as (
    select
        document,
        cast(sum(words) as bigint) as words,
        max(last_place) as place,
        min(sentence) as first_sentence
    from {{ lengths }}
    inner join {{ stored_sentences }} as stored using (sentence)
    group by document
    having sum(words) < {{ n }} and bool_and(sentence in (select sentence from {{ sentences }}))
),

short_parts as (
    select short.*, sentence from {{ stored_sentences }} as stored inner join short using (document)
)

select document, words, place, first_sentence, list(word order by sentence desc, position desc) as wording
from {{ stream }}
inner join short_parts using (sentence)
group by document, words, place, first_sentence
