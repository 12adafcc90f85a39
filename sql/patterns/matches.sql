-- One row per match of a pattern: the positions of its first and last tokens.
-- A regular expression that must end at a given token takes the earliest start, so each end gets
-- its longest match.
{% set width = compiled.width %}
with ends as (
    select
        sentence,
        spelt,
        first_position,
{% if compiled.ending %}
        unnest(list_filter(
            positions,
            lambda position, k: position >= stretch * {{ size }} and regexp_full_match(spellings[k], {{ compiled.ending }})
        )) as last_position
{% else %}
        unnest(range(greatest(stretch * {{ size }}, 1), positions[-1] + 1)) as last_position
{% endif %}
    from {{ spelt }}
    where regexp_matches(spelt, {{ compiled.regex }})
),

found as (
    select
        sentence,
        last_position,
        regexp_extract(
            spelt[
                greatest(last_position + 1 - first_position - {{ compiled.reach }}, 0) * {{ width }} + 1
                : (last_position + 1 - first_position) * {{ width }}
            ],
            {{ "(?:" ~ compiled.regex ~ ")$" }}
        ) as matched
    from ends
),

placed as (
    select
        sentence,
        last_position + 1 - strlen(matched) // {{ width }} as origin,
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
    -- The positions that the labels name, from the lengths of the groups before each.
    flatten(list_transform(
        [regexp_extract(matched, {{ "^(?:" ~ compiled.regex ~ ")$" }}, [{{ series("'g#'", range(1, compiled.groups + 1)) }}])],
        lambda groups: flatten([
{% for label in compiled.labels %}
{% set start = ("origin + (" ~ series("strlen(groups.g#) + ", label.before, "") ~ " 0") | sql %}
            range({{ start }}) // {{ width }}, {{ start }} + strlen(groups.g{{ label.group }})) // {{ width }}){{ comma(loop) }}
{% endfor %}
        ])
    )) as labelled,
{% endif %}
    cast(closes as integer) as closes
from placed
where opens <= closes
