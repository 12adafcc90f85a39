-- One row per match, with the positions that its labels name, from the lengths of the groups before each.
{% set width = compiled.width %}
select
    sentence,
    opens,
    flatten(list_transform(
        [regexp_extract(matched, {{ "^(?:" ~ compiled.regex ~ ")$" }}, [{{ series("'g#'", range(1, compiled.groups + 1)) }}])],
        lambda groups: flatten([
{% for label in compiled.labels %}
{% set start = ("origin + (" ~ series("strlen(groups.g#) + ", label.before, "") ~ " 0") | sql %}
            range({{ start }}) // {{ width }}, {{ start }} + strlen(groups.g{{ label.group }})) // {{ width }}){{ comma(loop) }}
{% endfor %}
        ])
    )) as labelled,
    closes
from {{ matches }}
