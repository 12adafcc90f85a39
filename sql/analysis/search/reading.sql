-- One row per sentence that is read. A mark is the characters before a match's start and its end.
select
    document,
    title,
    chapter,
{% if has_headings %}
    heading,
{% endif %}
    paragraph,
    sentence,
    text
{% if spans %}
    , coalesce(marks, []) as marks
{% endif %}
    , citation
from {{ sentences }}
left join {{ citations }} using (sentence)
inner join (select document, title, chapter{{ ", heading" | sql if has_headings else "" | sql }} from {{ documents }}) as documents using (document)
{% if spans %}
left join (
    select sentence, list_sort(list([starts, ends])) as marks from {{ spans }} group by sentence
) as marked using (sentence)
{% endif %}
where sentence in (select sentence from {{ onward }})
order by sentence
