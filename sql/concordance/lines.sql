-- One row per match shown, between what precedes and follows it in its sentence. A line break
-- becomes a space. A side that is shortened to the width drops its partial word.
{% macro unwrapped(text) %}regexp_replace({{ text | sql }}, '[ \t]*[\r\n][ \t\r\n]*', ' ', 'g'){% endmacro %}
with spans as (
{% if realigned %}
    select line, starts, ends, true as in_original from {{ realigned }}
    union all
{% endif %}
    select line, starts, ends, false as in_original from {{ edges }}
{% if realigned %}
    where line not in (select line from {{ realigned }})
{% endif %}
),

-- A sentence may be very long, so only the width is read, with room for indentation.
located as (
    select
        *,
        case when in_original then original else text end as quote,
{% if width %}
        {{ 4 * width + 200 }} as reach,
{% else %}
        length(quote) as reach,
{% endif %}
        greatest(starts - reach, 0) as skipped
    from {{ shown }}
    inner join spans using (line)
    inner join {{ quoted }} using (sentence)
),

parted as (
    select
        line,
        phrase,
        document,
        sentence,
        {{ unwrapped("substring(quote, skipped + 1, starts - skipped)") | sql }} as before,
        {{ unwrapped("substring(quote, starts + 1, ends - starts)") | sql }} as match,
        {{ unwrapped("substring(quote, ends + 1, reach)") | sql }} as after
    from located
)

select
{% if labels %}
    [{{ labels }}][phrase] as word,
{% endif %}
    document,
    chapter,
    sentence,
{% if width %}
    case
        when length(before) <= {{ width }} then before
        else right(regexp_replace(right(before, {{ width + 1 }}), '^[^ ]{0,20} +([^ ])', '\1'), {{ width }})
    end as before,
    match,
    case
        when length(after) <= {{ width }} then after
        else left(regexp_replace(left(after, {{ width + 1 }}), '([^ ]) +[^ ]{0,20}$', '\1'), {{ width }})
    end as after
{% else %}
    before,
    match,
    after
{% endif %}
from parted
left join {{ documents }} using (document)
order by line
