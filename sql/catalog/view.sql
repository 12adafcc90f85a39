-- A view over the whole warehouse. The first branch fixes its columns, even with nothing stored.
-- Columns that the statement was not seen to read are an error, so that they can never pass for null.
{% if unread is defined and unread %}
select * replace (
{% for name, kind in columns if name in unread %}
    cast(error({{ "Name the column " ~ name ~ " in the query to read it." }}) as {{ kind }}) as {{ name }}{{ comma(loop) }}
{% endfor %}
) from (
{% endif %}
select
{% for name, kind in columns %}
    cast(null as {{ kind }}) as {{ name }}{{ comma(loop) }}
{% endfor %}
where false
{% for branch in branches %}
union all by name
select * from (
{{ branch }}
)
{% endfor %}
{% if unread is defined and unread %}
)
{% endif %}
