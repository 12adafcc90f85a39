-- One row per document that has a word, with sums over its words.
select
    document,
    count(*) as words,
    cast(sum(letters) as bigint) as letters,
    cast(sum(syllables) as bigint) as syllables,
    count(speech.sentence) as spoken_words,
    cast(sum(has_letter::integer) as bigint) as alphabetic_words,
    bit_or(stop_word) as stop_words,
    cast(sum(letters * is_english::integer) as bigint) as english_letters
from {{ tokens }} as tokens
inner join {{ forms }} as forms using (token)
left join {{ speech }} as speech using (sentence, position)
inner join {{ sentences }} as sentences using (sentence)
group by document
