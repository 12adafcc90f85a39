-- One row per quotation mark or dash, coded as two characters: the mark, and how it stands.
--   <  opens     >  closes after a word     !  closes after a mark     =  could be either
-- A dash is — and:  T  opens a turn     i  can interrupt it     r  can resume it     b  can do both
-- Spacing is in the text and positions are in the tokens, and both have the marks in one order.
with in_forms as (
    select token, len(regexp_extract_all(form, {{ mark }})) as marks from {{ vocabulary }}
),

in_tokens as (
    select sentence, list_sort(flatten(list(repeat([position], marks)))) as positions
    from {{ tokens }}
    inner join (select * from in_forms where marks > 0) as marked using (token)
    group by sentence
),

in_text as (
    select
        * exclude (text),
        regexp_extract_all(text, {{ mark }}) as marks,
        string_split_regex(text, {{ mark }}) as pieces
    from {{ passages }}
    inner join in_tokens using (sentence)
),

-- The lists are unnested side by side. To index them, each mark's row would need a copy of them.
by_mark as (
    select
        passage,
        sentence,
        tokens,
        unnest(range(1, len(marks) + 1)) as number,
        unnest(positions) as position,
        unnest(list_prepend('', marks)) as mark_before,
        unnest(pieces) as piece_before,
        unnest(marks) as mark,
        unnest(pieces[2:]) as piece_after,
        unnest(marks[2:]) as mark_after
    from in_text
),

surrounded as (
    select
        passage,
        sentence,
        number,
        coalesce(position, tokens) as position,
        mark,
        right(concat(mark_before, piece_before), 3) as before,
        left(concat(piece_after, mark_after), 8) as after
    from by_mark
    where number is not null
),

sides as (
    select
        *,
        mark in ('—', '–', '―') or mark[1] = '-' as is_dash,
        regexp_matches(before, '[\pL\pN\pM]$') as follows_word,
        regexp_matches(before, '(^|[\s\pZ])$') as follows_space,
        regexp_matches(before, '(^|[,.!?…:][\s\pZ]*)$') as follows_stop,
        regexp_matches(after, '^[\pL\pN]') as precedes_word,
        regexp_matches(after, '^($|[\s\pZ])') as precedes_space
    from surrounded
),

stances as (
    select
        *,
        is_dash and regexp_matches(after, '^[\s\pZ]*\p{Ll}')
            and (follows_stop or (follows_space and precedes_word)) as interrupts,
        is_dash and (follows_stop or (follows_word and not precedes_word)) as resumes,
        case
            when mark = '-' and after[1] <> '-' and not ({{ hyphen_opens_turn }} and follows_space and precedes_space) then null
            when is_dash and sentence = passage and before = ''
                then case when regexp_matches(after, '^[-\s\pZ]*([\pL¿¡«“"….]|$)') then 'T' end
            when is_dash then case when interrupts then if(resumes, 'b', 'i') when resumes then 'r' end
            when mark in ('''', '’', '‘') and follows_word and precedes_word then null
            -- An apostrophe for letters that are left out.
            when mark = '''' and follows_space and regexp_matches(after, {{ elided }}) then null
            when follows_word then if(precedes_word, '=', '>')
            when precedes_space then if(follows_space, '=', '!')
            when follows_space or precedes_word or regexp_matches(right(before, 1) || after, '^[(\[—–-][‘’“"''_.…]') then '<'
            else '!'
        end as stance
    from sides
)

select passage, sentence, number, position, if(is_dash, '—', mark) || stance as code
from stances
where stance is not null
