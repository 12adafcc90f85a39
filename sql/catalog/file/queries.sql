-- A query, from the numbers of its paragraphs. The macros' queries have most of them in common.
create macro lmsql_query(numbers) as array_to_string(list_select([
{% for paragraph in paragraphs %}
{{ paragraph }}{{ comma(loop) }}
{% endfor %}
], numbers), chr(10) || chr(10))
