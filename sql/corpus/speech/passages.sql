-- One row per sentence, with the first sentence of its paragraph. Where a document breaks its
-- lines between sentences more often than inside them, each line is a paragraph.
with breaks as (
    select
        *,
        paragraph is distinct from lag(paragraph) over (partition by document order by sentence) as opens_paragraph,
        regexp_matches(gap, '[\r\n]') and not opens_paragraph as opens_line
    from {{ sentences }}
),

layouts as (
    select
        document,
        count_if(opens_line) > count_if(regexp_matches(text, '[\r\n]'))
{% if segment == "line" %}
        and max(paragraph) = 1
{% endif %}
        as is_unwrapped
    from breaks
    group by document
)

select
    sentence,
    text,
    tokens,
    max(sentence) filter (where opens_paragraph or (is_unwrapped and opens_line))
        over (partition by document order by sentence rows unbounded preceding) as passage
from breaks
inner join layouts using (document)
