-- A table macro that picks its query by its arguments.
create or replace macro {{ name | sql }}({{ signature | sql }}) as table
select * from query(
    case
{% for arguments, query in calls %}
        when true
{% for parameter, value in arguments %}
            and cast({{ parameter | sql }} as varchar) is not distinct from {{ value }}
{% endfor %}
        then {{ query }}
{% endfor %}
        when {{ first | sql }} is null or {{ first | sql }} is not null then error({{ otherwise }})
    end
)
