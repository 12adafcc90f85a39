-- A view over the whole warehouse. The first branch fixes its columns, even with nothing stored.
create or replace view {{ view | sql }} as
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
