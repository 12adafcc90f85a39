{# An n-gram's probability, from its share, its history's weight and its probability one order down.
   The share is null for an unseen n-gram, and the weight for an unseen history. #}
{% macro joined(family, share, weight, lower, unseen_weight=1) %}
{% if family == "backing-off" %}
coalesce({{ share | sql }},
    coalesce({{ weight | sql }}, 1) * {{ lower | sql }})
{%- else %}
coalesce({{ share | sql }}, 0)
    + coalesce({{ weight | sql }}, {{ unseen_weight }}) * {{ lower | sql }}
{%- endif %}
{% endmacro %}
