{# Whether a macro's arguments have the given values, and its texts the given tokenizers or no tags. #}
true
{%- for parameter, value in values.items() %} and lower(cast({{ parameter | sql }} as varchar)) = {{ value | lower }}{% endfor %}
{%- for parameter, number in tokenizers.items() %} and lmsql_table({{ parameter | sql }}, 'tokenizer') = {{ number }}{% endfor %}
{%- for parameter, unit in lacks.items() %} and not contains(lmsql_table({{ parameter | sql }}, 'tags'), {{ unit }}){% endfor %}
