-- One row per document, with each way in which its value can be read as a number or a date.
with tidied as (
    select
        document,
        nullif(trim(cast(value as varchar)), '') as typed,
        -- Without the day of the week, the time, the endings of ordinals and any marks.
        trim(regexp_replace(regexp_replace(regexp_replace(
            lower(typed),
            '^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|[t ]\d\d?:\d\d.*|\bof\b|\bthe\b', '', 'g'),
            '(\d)(st|nd|rd|th)\b|(sep)t\b', '\1\3', 'g'),
            '[^\pL\d]+', ' ', 'g')) as plain
    from {{ values }}
)

select
    document,
    if(plain in ({{ missing }}), null, typed) as typed,
    try_cast(typed as double) as number,
    regexp_matches(plain, '\b\d{4}\b') as has_year,
    try_strptime(plain, ['%Y']) as by_year,
    try_strptime(plain, ['%B %Y', '%b %Y', '%Y %B', '%Y %b', '%m %Y', '%Y %m']) as by_month,
    try_strptime(plain, ['%B %d %Y', '%b %d %Y', '%d %B %Y', '%d %b %Y', '%Y %B %d', '%Y %b %d']) as by_name,
    if(regexp_matches(plain, '^\d{4}'), try_strptime(plain, '%Y %m %d'), null) as year_first,
    try_strptime(plain, '%m %d %Y') as month_first,
    try_strptime(plain, '%d %m %Y') as day_first
from tidied
