-- A lexicon, and the symbols that are in use beside it.
select cast(id as integer) as id, word from {{ lexicon }}
{% for word, id in symbols.items() %}
union all
select {{ id }}, {{ word }}
{% endfor %}
