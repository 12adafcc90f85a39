-- One row for each of a topic's best passages, with its text, its citation and the topic's words.
with texts as (
    select passage as sentence, regexp_replace(string_agg(text, ' ' order by passages.sentence), '\s+', ' ', 'g') as text
    from {{ passages }} as passages
    inner join {{ sentences }} as sentences using (sentence)
    where passage in (select sentence from {{ best }})
    group by passage
)

select {{ "label, " | sql if is_grouped else "" | sql }}topic, share, document, id, sentence, text, citation, topics.words
from {{ best }} as best
inner join texts using (sentence)
inner join {{ topics }} as topics using (topic)
inner join {{ documents }} as documents using (document)
left join {{ citations }} as cited using (sentence)
order by {{ "try_cast(label as double), label, " | sql if is_grouped else "" | sql }}topic, rank
