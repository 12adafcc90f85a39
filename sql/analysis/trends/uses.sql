-- One row per use of a pattern or a category, at its first token. `term` counts from 0.
{% for number, matches in searches %}
select {{ number }} as term, sentence, opens as position, 1e0 as weight from {{ matches }}{{ comma(loop, " union all") }}
{% endfor %}
{% if categories %}
{{ ("union all" if searches else "") | sql }}
select term, sentence, position, weight from {{ categories }}
{% endif %}
