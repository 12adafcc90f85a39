-- One row per match of a pattern: the positions of its first and last tokens.
-- A regular expression that must end at a given token takes the earliest start, so each end gets
-- its longest match. One with *? or +? must instead start at a given token, and stops at its first fit.
{% set width = compiled.width %}
{% set lowest = ("stretch * " ~ size ~ " - " ~ (reach if compiled.is_lazy else 0)) | sql %}
with anchors as (
    select
        sentence,
        encoded,
        first_position,
{% if compiled.anchor %}
        unnest(list_filter(
            positions,
            lambda position, k: position - ({{ lowest }}) between 0 and {{ size - 1 }} and regexp_full_match(encodings[k], {{ compiled.anchor }})
        )) as anchor
{% else %}
        unnest(range(greatest({{ lowest }}, first_position), least(positions[-1] + 1, {{ lowest }} + {{ size }}))) as anchor
{% endif %}
    from {{ encoded }}
    where regexp_matches(encoded, {{ compiled.regex }})
),

found as (
    select
        sentence,
        anchor,
{% if compiled.is_lazy %}
        regexp_extract(
            encoded[(anchor - first_position) * {{ width }} + 1 : (anchor - first_position + {{ reach }}) * {{ width }}],
            {{ "^(?:" ~ compiled.regex ~ ")" }}
        ) as matched
{% else %}
        regexp_extract(
            encoded[
                greatest(anchor + 1 - first_position - {{ reach }}, 0) * {{ width }} + 1
                : (anchor + 1 - first_position) * {{ width }}
            ],
            {{ "(?:" ~ compiled.regex ~ ")$" }}
        ) as matched
{% endif %}
    from anchors
),

placed as (
    select
        sentence,
{% if compiled.is_lazy %}
        anchor as origin,
{% else %}
        anchor + 1 - strlen(matched) // {{ width }} as origin,
{% endif %}
        origin + strlen(matched) // {{ width }} - 1 as last_position,
{% if compiled.padding %}
        origin + strlen(regexp_extract(matched, {{ "^(?:" ~ compiled.padding ~ ")*" }})) // {{ width }} as opens,
        last_position - strlen(regexp_extract(matched, {{ "(?:" ~ compiled.padding ~ ")*$" }})) // {{ width }} as closes,
{% else %}
        origin as opens,
        last_position as closes,
{% endif %}
        matched
    from found
    where matched <> ''
)

select
    sentence,
    cast(opens as integer) as opens,
{% if compiled.labels %}
    origin,
    matched,
{% endif %}
    cast(closes as integer) as closes
from placed
where opens <= closes
