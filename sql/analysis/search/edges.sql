-- One row per start and end of a match shown: how many characters of its sentence precede it.
-- Tokens and text have the same letters, so an edge is found by counting letters: first to the
-- chunk of text between spaces that holds it, then within that chunk.
{% macro letters_of(text) %}nfc_normalize(regexp_replace({{ text | sql }}, {{ blank }}, {{ " " if space_token else "" }}, 'g')){% endmacro %}
with chunked as (
    select sentence, regexp_extract_all(text, {{ chunk }}) as pieces from {{ quoted }}
),

chunk_letters as (
    select *, {{ letters_of("chunk") | sql }} as letters
    from (select sentence, unnest(pieces) as chunk, generate_subscripts(pieces, 1) as place from chunked)
),

chunks as (
    select
        *,
        cast(sum(length(letters)) over so_far as bigint) - length(letters) as passed,
        cast(sum(length(chunk)) over so_far as bigint) - length(chunk) as characters
    from chunk_letters
    window so_far as (partition by sentence order by place)
),

-- `letter` is the match's first or last, which decides the chunk.
sought as (
    select
        line,
        is_start,
        sentence,
        if(is_start, passed, passed + length(letters) - 1) as letter,
        if(is_start, passed, passed + length(letters)) as wanted
    from {{ sides }}
    inner join {{ token_letters }} using (sentence, position)
)

select
    line,
    is_start,
    sought.sentence,
    characters + case
{% if space_token %}
        when wanted = passed then 0
{% endif %}
        when ends_with(chunk, letters) then length(chunk) - length(letters) + wanted - passed
        else len(list_filter(
            range(1, length(chunk) + 1),
            lambda size: length({{ letters_of("left(chunk, size)") | sql }}) <= wanted - passed
        ))
    end as edge
from sought
asof join (select * from chunks where letters <> '') as filled
    on filled.sentence = sought.sentence and sought.letter >= filled.passed
