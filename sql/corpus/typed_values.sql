-- One row per document, with each way in which its value can be read as a number or a date.
with tidied as (
    select
        document,
        nullif(trim(cast(value as varchar)), '') as typed,
        regexp_extract(typed, '^(\d+)(\.\d+|T\d+Z?)?$', 1) as figures,
        -- Without the time, which a tweet's year follows; the day of the week, and the edition that
        -- Nexis names after it; the endings of ordinals; and any marks.
        trim(regexp_replace(regexp_replace(regexp_replace(regexp_replace(
            lower(typed),
            '^\d\d?:\d\d(?::\d\d)? ?(?:[ap]m)?|[t ]\d\d?:\d\d.*?( [12]\d{3})?$', '\1'),
            '(\d{4}),? (?:mon|tue|wed|thu|fri|sat|sun).*|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(?:of|the|at)\b', '\1', 'g'),
            '(\d)(st|nd|rd|th)\b|(sep)t\b', '\1\3', 'g'),
            '[^\pL\d]+', ' ', 'g')) as plain
    from {{ values }}
)

select
    document,
    if(plain in ({{ missing }}), null, typed) as typed,
    try_cast(typed as double) as number,
    regexp_matches(plain, '\b\d{4}\b') as has_year,
    if(has_year, plain, null) as dated,
    case
        -- 19100303, perhaps with a time. Catalogues write 00 for a day or a month that is unknown.
        when regexp_full_match(figures, '(1\d|2[01])\d\d(0\d|1[0-2])(([0-2]\d|3[01])(\d{4}|\d{6})?)?')
            then try_strptime(concat_ws(' ', figures[:4], greatest(figures[5:6], '01'), greatest(figures[7:8], '01')), '%Y %m %d')
        -- Unix time in seconds, or in thousandths, millionths or billionths of one.
        when length(figures) in (9, 10, 12, 13, 15, 16, 18, 19)
            then epoch_ms(1000 * try_cast(figures[:9 + length(figures) % 3] as bigint))
    end as by_stamp,
    try_strptime(dated, ['%Y']) as by_year,
    try_strptime(dated, ['%B %Y', '%b %Y', '%Y %B', '%Y %b', '%m %Y', '%Y %m']) as by_month,
    try_strptime(dated, ['%B %d %Y', '%b %d %Y', '%d %B %Y', '%d %b %Y', '%Y %B %d', '%Y %b %d']) as by_name,
    if(regexp_matches(dated, '^\d{4}'), try_strptime(dated, '%Y %m %d'), null) as year_first,
    try_strptime(dated, '%m %d %Y') as month_first,
    try_strptime(dated, '%d %m %Y') as day_first
from tidied
