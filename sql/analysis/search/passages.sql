-- The same spans, each in a quote of as many sentences as its context reaches into.
with placed as (
    select
        spans.* exclude (quote) replace (opening.start_char + starts as starts, closing.start_char + ends as ends),
        opening.document
    from {{ spans }} as spans
    inner join {{ sentences }} as opening on opening.sentence = spans.sentence
    inner join {{ sentences }} as closing on closing.sentence = spans.last_sentence
),

starts_of as (
    select document, sentence, start_char from {{ sentences }}
    where document in (select document from placed)
),

bounded as (
    select line, coalesce(earliest.sentence, openings.sentence) as first_sentence, latest.sentence as last_sentence
    from placed
    inner join (select document, min(sentence) as sentence from starts_of group by document) as openings using (document)
    asof left join starts_of as earliest
        on earliest.document = placed.document and starts - {{ reach }} >= earliest.start_char
    asof join starts_of as latest
        on latest.document = placed.document and ends + {{ reach }} > latest.start_char
),

quotes as (
    select
        line,
        min(start_char) as origin,
        string_agg(if(sentence = first_sentence, text, gap || text), '' order by sentence) as quote
    from (select *, unnest(range(first_sentence, last_sentence + 1)) as sentence from bounded) as reached
    inner join {{ sentences }} as sentences using (sentence)
    group by line
)

select placed.* exclude (document) replace (starts - origin as starts, ends - origin as ends), quote
from placed
inner join quotes using (line)
