-- One row per document, with sums over its lines and paragraphs. Blank lines do not count.
with paragraphs as (
    select
        document,
        count(*) as sentences,
        substr(string_agg(gap || text, '' order by sentence), length(arg_min(gap, sentence)) + 1) as paragraph_text
    from {{ sentences }}
{% if subset %}
    where sentence in (select sentence from {{ subset }})
{% endif %}
    group by document, paragraph
),

distinct_paragraphs as (
    select document, paragraph_text, count(*) as copies, sum(sentences) as sentences from paragraphs group by document, paragraph_text
),

of_paragraphs as (
    select
        document,
        sum(sentences) as sentences,
        sum(copies) as paragraphs,
        sum(copies - 1) as repeated_paragraphs,
        sum((copies - 1) * length(paragraph_text)) as repeated_paragraph_characters,
        sum(copies * length(paragraph_text)) as paragraph_characters,
        sum(copies * (
            len(string_split(paragraph_text, '#')) + len(string_split(paragraph_text, '...')) + len(string_split(paragraph_text, '…')) - 3
        )) as symbols,
        sum(copies * (len(string_split(paragraph_text, '{')) - 1)) as curly_brackets
    from distinct_paragraphs
    group by document
),

-- Few lines have space at an end, and trim() is slow.
all_lines as materialized (
    select document, copies, if(written < '!' or suffix(written, ' ') or suffix(written, chr(9)), trim(written, ' ' || chr(9)), written) as line
    from (select document, copies, unnest(string_split(replace(paragraph_text, chr(13), chr(10)), chr(10))) as written from distinct_paragraphs)
),

distinct_lines as (
    select document, line, sum(copies) as copies from all_lines where line <> '' group by document, line
),

judged as (
    select
        *,
        regexp_matches(line, '^([•‣⁃◦●○■□▪▫▶►·]|[-*]\s)') as has_bullet,
        suffix(line, '...') or suffix(line, '…') as has_ellipsis,
        not has_ellipsis and contains('.!?"”’''»。！？」؟।', line[-1]) as is_punctuated,
        not regexp_matches(line, '^(\S+\s+){4}') as is_short,
        regexp_matches(line, '(?i)lorem ipsum|javascript|terms of use|(privacy|cookie) policy|use(s| of)? cookies') as is_boilerplate
    from distinct_lines
),

of_lines as (
    select
        document,
        sum(copies) as lines,
        sum(copies - 1) as repeated_lines,
        sum((copies - 1) * length(line)) as repeated_line_characters,
        sum(copies * length(line)) as line_characters,
        sum(if(has_bullet, copies, 0)) as bullet_lines,
        sum(if(has_ellipsis, copies, 0)) as ellipsis_lines,
        sum(if(is_punctuated, copies, 0)) as punctuated_lines,
        sum(if(is_short, copies, 0)) as short_lines,
        sum(if(is_boilerplate, copies, 0)) as boilerplate_lines,
        sum(if(is_boilerplate and line ilike '%lorem ipsum%', copies, 0)) as lorem_ipsum
    from judged
    group by document
)

select cast(columns(*) as bigint) from of_paragraphs
left join of_lines using (document)
