{# The layers of a corpus that has none. #}
select null::bigint as sentence, null::integer as position, null::integer as token
{%- for name, kind in columns.items() %}, null::{{ kind | sql }} as {{ name | sql }}{% endfor %} where false
