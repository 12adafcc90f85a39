-- One row per sentence, with the first sentence of its paragraph. Where a document breaks its
-- lines between sentences more often than inside them, each line is a paragraph.
{% if pieces %}
-- Documents that were cut from one are read as that one, since a cut may fall inside a quotation.
with cuts as (
    select
        document,
        passage_of = lag(passage_of) over (order by document)
        and try_cast(passage as bigint) - 1 = lag(try_cast(passage as bigint)) over (order by document) as goes_on,
        lag(tail) over (order by document) as gap_before
    from (select document, tail from {{ documents }}) as tails
    left join (select document, passage, passage_of from {{ pieces }}) as pieces using (document)
),

wholes as (
    select *, max(document) filter (where goes_on is not true) over (order by document) as whole
    from cuts
),

rejoined as (
    select
        whole as document,
        sentence,
        text,
        tokens,
        if(goes_on and sentence = min(sentence) over (partition by own.document), gap_before || gap, gap) as gap
    from {{ sentences }} as own
    inner join wholes on wholes.document = own.document
),

breaks as (
    select
        *,
        sentence = min(sentence) over (partition by document) or regexp_matches(gap, {{ blank_line }}) as opens_paragraph,
        regexp_matches(gap, '[\r\n]') and not opens_paragraph as opens_line
    from rejoined
),
{% else %}
with breaks as (
    select
        *,
        paragraph is distinct from lag(paragraph) over (partition by document order by sentence) as opens_paragraph,
        regexp_matches(gap, '[\r\n]') and not opens_paragraph as opens_line
    from {{ sentences }}
),
{% endif %}

layouts as (
    select
        document,
        count_if(opens_line) > count_if(regexp_matches(text, '[\r\n]'))
{% if segment == "line" %}
        and count_if(opens_paragraph) = 1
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
