-- One row per run, in reading order, as it is written. `start_char` counts from 1 in its document.
with reached as (
    select
        * exclude (sentence, quote),
        sentence as first_sentence,
        unnest(range(sentence, last_sentence + 1)) as sentence
    from {{ spans }}
),

pieces as (
    select
        reached.*,
        sentences.start_char,
        if(sentence = last_sentence, left(text, ends), text) as kept,
        if(sentence = first_sentence, substring(kept, starts + 1), gap || kept) as piece
    from reached
    inner join {{ sentences }} as sentences using (sentence)
)

select
{% if with_line %}
    line,
    cast(min(sentence) as bigint) as sentence,
{% endif %}
    cast(document as bigint) as document,
    cast(against_document as bigint) as against_document,
    cast(min(start_char) + starts as bigint) as start_char,
    words,
    string_agg(piece, '' order by sentence) as text
from pieces
group by line, document, against_document, starts, words
order by line
