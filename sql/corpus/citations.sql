-- One row per wanted document, with a citation that tells it from all others of its corpus.
with described as (
    select
        document,
        id,
        source,
        chapter,
        nullif(trim(title), '') as title,
        {{ ("nullif(trim(cast(heading as varchar)), '')" if has_headings else "cast(null as varchar)") | sql }} as heading,
{% if details %}
        nullif(concat_ws(', ', {% for k in (1, 2) %}list_filter([
{% for column, prefix in details %}
            {{ prefix }} || trim(cast({{ column }} as varchar)){{ comma(loop) }}
{% endfor %}
        ], lambda value: length(value) between 1 and 40)[{{ k }}]{{ comma(loop) }}{% endfor %}), '') as details,
{% else %}
        cast(null as varchar) as details,
{% endif %}
        {{ has_headings }} and (chapter is not null or ends_with(id, '#front') or ends_with(id, '#back')) as is_in_book
    from {{ documents }}
),

{% if has_headings %}
chapters as (
    select
        document,
        title,
        regexp_replace(id, '#[^#]*$', '') as book_id,
        dense_rank() over (order by source, book_id) as book,
        coalesce(heading, 'untitled section ' || chapter, regexp_extract(id, '[^#]*$') || ' matter') as own_heading,
        -- "Chapter II" may come twice, with two titles.
        regexp_replace(own_heading, '^(\S+ [^\s.:]+).*', '\1') as numbered,
        chapter is not null as is_chapter
    from described
    where is_in_book
),

books as (
    select
        book,
        any_value(regexp_replace(title, '(?is)([;:\n]|,? or,).*', '')) as short_title,
        if(count(*) over (partition by short_title) = 1 and short_title <> '', short_title, any_value(book_id)) as book_name,
        count(*) over () > 1 as is_one_of_several,
        count(distinct numbered) < count(*) as repeats_headings
    from chapters
    group by book
),

-- A line such as "VOLUME II" ends the document before the volume's first chapter.
volume_lines as (
    select
        book,
        document,
        sentence,
        is_chapter,
        regexp_extract(text, {{ volume }}, 1) as line,
        if(starts_with(line, '第'), right(line, 1), lower(left(line, 3))) as word
    from {{ sentences }}
    inner join chapters using (document)
    where book in (select book from books where repeats_headings)
        and (start_char = 1 or contains(gap, chr(10)))
        and regexp_matches(text, {{ volume }})
),

-- Chapters may have a "PART II" of their own. The word for a volume is the one before the first chapter.
volume_words as (
    select book, arg_max(word, sentence) as word
    from volume_lines
    where document = (select min(document) from chapters where book = volume_lines.book) and not is_chapter
    group by book
),

volume_starts as (
    select document, arg_max(line, sentence) as next_volume
    from volume_lines
    inner join volume_words using (book, word)
    group by document
),

in_volumes as (
    select
        *,
        last_value(next_volume ignore nulls) over (
            partition by book order by document rows between unbounded preceding and 1 preceding
        ) as volume
    from chapters
    left join volume_starts using (document)
),

-- Volumes are cited only where they account for every repeat, since a stray line may look like one.
volumes_fit as (
    select book, count(volume) = count(*) and count(distinct (volume, numbered)) = count(*) as has_volumes
    from in_volumes
    where is_chapter
    group by book
),

{% endif %}
named as (
{% if has_headings %}
    select
        document,
        concat_ws(', ', if(is_one_of_several, book_name, null), if(has_volumes and is_chapter, volume, null), own_heading) as name,
        null as further
    from in_volumes
    inner join books using (book)
    left join volumes_fit using (book)
    union all
{% endif %}
    select
        document,
        case
            when title is not null or heading is not null then concat_ws(', ', title, heading)
            -- A table's rows are numbered if they have no ids.
            when try_cast(id as bigint) is null or parse_filename(source, true) = id then id
            else coalesce(details, parse_filename(source) || ', id ' || id)
        end as name,
        if(details is null or coalesce(title, heading) is null, 'id ' || id, details) as further
    from described
    where not is_in_book
),

told_apart as (
    select
        document,
        regexp_replace(concat_ws(', ', name, if(count(*) over (partition by name) > 1, further, null)), '\s+', ' ', 'g') as longer_name
    from named
    where name in (select name from named where document in (select document from {{ wanted }}))
)

select
    document,
    longer_name || if(count(*) over alike > 1, format(' ({} of {})', row_number() over (alike order by document), count(*) over alike), '') as citation
from told_apart
window alike as (partition by longer_name)
qualify document in (select document from {{ wanted }})
