-- One row per match that is shown, with its line in the concordance. Groups follow one another.
select
    sentence,
    opens,
    last_sentence,
    closes,
{% for column in kept %}
    {{ column | sql }},
{% endfor %}
    row_number() over (order by {{ (("try_cast(label as double), label, " if "label" in kept else "") ~ order_by) | sql }}) as line
from {{ matches }}
{% if skip %}
qualify row_number() over ({{ ("partition by label " if "label" in kept else "") | sql }}order by {{ order_by | sql }}) > {{ skip }}
{% endif %}
