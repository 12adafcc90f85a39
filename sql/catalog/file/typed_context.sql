-- One row per token of a typed history, as the contexts of models/interface.py. The patterns are
-- the tokenizer's own, and tests/catalog holds the result to what it does in Python.
{% macro replaced(text, replacements) %}
{% for _ in replacements %}regexp_replace({% endfor %}{{ text | sql }}
{%- for pattern, replacement in replacements %}, {{ pattern }}, {{ replacement }}, 'g'){% endfor %}
{% endmacro %}
with pieces as (
    select
        place,
        symbols[place - 1] as symbol,
        -- No sentence starts with a space.
        case when symbols[place - 1] = '<BOS>' then ltrim(piece, {{ separators }}) else piece end as text
    from (select {{ typed }} as typed, regexp_extract_all({{ typed }}, {{ symbol }}) as symbols)
    cross join unnest(regexp_split_to_array(typed, {{ symbol }})) with ordinality as split (piece, place)
),

cleaned as (
    select * replace ({{ replaced("text", steps.removed) | sql }} as text) from pieces
),

prepared as (
{% if steps.normalized %}
    select * replace ({{ replaced("nfc_normalize(text)", steps.replaced) | sql }} as text) from cleaned
{% else %}
    select * from cleaned
{% endif %}
),

parted as (
{% if steps.parted %}
    -- A replacement can name only nine groups, so each match is taken apart and joined again.
    select * replace (case when regexp_matches(text, {{ steps.may_be_parted }}) then array_to_string([
        concat({{ series("found.g#", steps.before_space) }}, case when coalesce(found.other, '') = '' then ' ' end, {{ series("found.g#", steps.after_space) }}, found.other)
        for found in regexp_extract_all(text, {{ steps.parted ~ "|((?s).)" }}, [{{ series("'g#'", range(1, steps.groups + 1)) }}, 'other'])
    ], '') else text end as text) from prepared
{% else %}
    select * from prepared
{% endif %}
),

forms as (
    select place, position, form, regexp_matches(form, {{ punctuation_mark }}) and not regexp_matches(form, {{ never_punctuation }}) as is_mark
    from parted
    cross join unnest(regexp_extract_all(text, {{ steps.token }})) with ordinality as found (form, position)
),

unvaried as (
{% if variants and unit != "form" %}
    select * replace (nfc_normalize({{ replaced("form", in_context) | sql }}) as form)
    from (
        select * replace (array_to_string([
            coalesce(string_split({{ plain }}, ' ')[instr({{ variants }}, letter)], letter)
            for letter in regexp_extract_all(form, '(?s).')
        ], '') as form) from forms
    )
{% else %}
    select * from forms
{% endif %}
),

words as (
{% if unit == "form" %}
    select *, form as word from unvaried
{% else %}
    select *, {{ replaced("lower(" ~ replaced("form", before_lower) ~ ")", after_lower) | sql }} as word from unvaried
{% endif %}
),

ids as (
    select place, position, case when not (is_mark and {{ punctuation }} = 'break') then coalesce(id, {{ UNK }}) end as id
    from words
    left join {{ vocabulary }} as vocabulary on vocabulary.word = words.word and id > {{ UNK }}
    where not (is_mark and {{ punctuation }} = 'drop')
    union all
    select place, 0, case symbol when '<BOS>' then {{ BOS }} when '<EOS>' then {{ EOS }} else {{ UNK }} end
    from pieces
    where symbol is not null
)

select 0 as context, row_number() over (order by place desc, position desc) as back, id as word from ids
union all
select 0, 0, null
