-- A table macro that needs no lmsql: it picks a query, and fills in the slots from its arguments.
create macro {{ name | sql }}({{ signature | sql }}) as table
{{ stale }}
union all by name
select * from query(
    {{ series("replace(", slots, "") }}case
{% for branch in branches %}
        when {{ branch.condition }}
{% if branch.refusal %}
            then error({{ branch.refusal }})
{% else %}
            then lmsql_query([{{ branch.paragraphs }}])
{% endif %}
{% endfor %}
        when {{ first | sql }} is null or {{ first | sql }} is not null then error({{ otherwise }})
        else ''
    end
{% for slot, filling in slots.items() %}
    , {{ slot }}, {{ filling }})
{% endfor %}
)
