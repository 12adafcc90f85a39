-- A table macro that needs no lmsql: it picks a query, and fills in the slots from its arguments.
-- DuckDB binds a whole macro at each call, so the calls are looked up in a string, not in a `case`.
{% set call %}concat_ws(' ', ''{% for each in deciding %}, lower(cast({{ each }} as varchar)){% endfor %}){% endset %}
create macro {{ name | sql }}({{ signature | sql }}) as table
{{ stale }}
union all by name
select * from query(
    {{ series("replace(", slots, "") }}case
{% for mismatch in mismatches %}
        when {{ mismatch.condition }} then error({{ mismatch.refusal }})
{% endfor %}
{% for refusal, calls in refusals.items() %}
        when lmsql_entry({{ calls }}, {{ call | sql }}) <> '' then error({{ refusal }})
{% endfor %}
        when lmsql_entry({{ queries }}, {{ call | sql }}) <> ''
            then lmsql_query(lmsql_entry({{ queries }}, {{ call | sql }}))
        when {{ first | sql }} is null or {{ first | sql }} is not null then error({{ otherwise }})
        else ''
    end
{% for slot, filling in slots.items() %}
    , {{ slot }}, {{ filling }})
{% endfor %}
)
