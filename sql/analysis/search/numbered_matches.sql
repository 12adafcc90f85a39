-- One row per match that is shown, with its line in the concordance.
select sentence, opens, last_sentence, closes, row_number() over (order by {{ order_by | sql }}) as line
from {{ matches }}
{% if skip %}
qualify line > {{ skip }}
{% endif %}
