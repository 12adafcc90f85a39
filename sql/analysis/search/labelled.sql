-- One row per match, with the positions that each label names, from the lengths of the groups
-- before it. `labelled` has them all.
{% set width = compiled.width %}
select
    sentence,
    opens,
    list_transform(
        [regexp_extract(matched, {{ "^(?:" ~ compiled.regex ~ ")$" }}, [{{ series("'g#'", range(1, compiled.groups + 1)) }}])],
        lambda groups: [
{% for label in compiled.labels %}
{% set start = ("origin + (" ~ series("strlen(groups.g#) + ", label.before, "") ~ " 0") | sql %}
            range({{ start }}) // {{ width }}, {{ start }} + strlen(groups.g{{ label.group }})) // {{ width }}){{ comma(loop) }}
{% endfor %}
        ]
    )[1] as of_labels,
    flatten(of_labels) as labelled,
    closes
from {{ matches }}
