-- One row per quotation or turn of dialogue: the sentence and position of its first and last token.
-- A paragraph is coded as its marks, then ¶ for its end, which closes whatever is still open.
with endings as (
    select passage, max(sentence) as sentence, arg_max(tokens, sentence) as position, '¶.' as code
    from {{ passages }}
    group by passage
),

numbered as (
    select
        * exclude (number),
        row_number() over (partition by passage order by sentence, number nulls last) as place
    from (select * from {{ marks }} union all by name select * from endings) as marks
),

paragraphs as (
    select passage, string_agg(code, '' order by place) as code
    from numbered
    group by passage
    having count(*) > 1
),

-- Each piece is a quotation or a stray mark. Only in a turn of dialogue does a dash resume speech.
divided as (
    select
        passage,
        regexp_extract_all(
            if(starts_with(code, '—T'), code, regexp_replace(code, '—.', '—=', 'g')),
            {{ quotation }} || '|..'
        ) as pieces
    from paragraphs
),

spans as (
    select
        passage,
        length(piece) // 2 as size,
        sum(size) over (partition by passage order by number) as last_place
    from (select passage, unnest(pieces) as piece, generate_subscripts(pieces, 1) as number from divided)
    qualify size > 1
)

select opening.sentence, opening.position as opens, closing.sentence as last_sentence, closing.position as closes
from spans
inner join numbered as opening on opening.passage = spans.passage and opening.place = last_place - size + 1
inner join numbered as closing on closing.passage = spans.passage and closing.place = last_place
