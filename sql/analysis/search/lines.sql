-- One row per match shown, between what precedes and follows it. A line break becomes a space.
-- A side that is shortened to the width drops its partial word.
{% macro unwrapped(text) %}regexp_replace({{ text | sql }}, '[ \t]*[\r\n][ \t\r\n]*', ' ', 'g'){% endmacro %}
-- A sentence may be very long, so only what is within reach is read.
with located as (
    select
        *,
        {{ reach or "length(quote)" | sql }} as reach,
        greatest(starts - reach, 0) as skipped
    from {{ spans }}
    inner join (select sentence, document from {{ quoted }}) as numbers using (sentence)
),

parted as (
    select
        line,
{% if has_value %}
        value,
        uses,
{% endif %}
{% if by_label %}
        label,
{% endif %}
        document,
        sentence,
        {{ unwrapped("substring(quote, skipped + 1, starts - skipped)") | sql }} as before,
        {{ unwrapped("substring(quote, starts + 1, ends - starts)") | sql }} as match,
        {{ unwrapped("substring(quote, ends + 1, reach)") | sql }} as after
    from located
)

select
{% if has_value %}
    value as word,
{% endif %}
{% if by_label %}
    label,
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
{% if has_value %}
    , uses as count
{% endif %}
{% for column, name in columns %}
    , added{{ loop.index }} as {{ name }}
{% endfor %}
{% if among %}
    , line, (select count(*) from {{ among }}) as matches
{% endif %}
    , citation
{% for name, column in labels %}
    , (
        select {{ unwrapped("quote[starts + 1:ends]") | sql }} from {{ label_spans }}
        where own_line = parted.line and name = {{ name }}
    ) as {{ column }}
{% endfor %}
from parted
left join {{ citations }} using (sentence)
left join (
    select
{% for column, name in columns %}
        {{ column }} as added{{ loop.index }},
{% endfor %}
        document,
        chapter
    from {{ documents }}
) as documents using (document)
order by line
