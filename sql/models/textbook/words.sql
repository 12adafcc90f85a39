-- Its words{% if boundaries %}, and one more to end each sentence{% endif %}.
{% set spelt = ("coalesce(" ~ unit ~ ", '_')" if unit.is_tag else unit) | sql %}
{% set word %}
{% if least > 1 %}
case when count(*) over (partition by {{ spelt }}) < {{ least }} then '<UNK>' else {{ spelt }} end
{% elif vocabulary %}
case when {{ spelt }} in (from {{ vocabulary }}) then {{ spelt }} else '<UNK>' end
{% else %}
{{ spelt }}
{% endif %}
{% endset %}
select
    sentence,
    position,
{% if counted %}
    case when {{ counted | join(" and ") | sql }} then {{ word | trim | sql }} end as word
{% else %}
    {{ word | trim | sql }}{% if word | trim != "word" %} as word{% endif +%}
{% endif %}
from {{ tokens }}
{% if dropped %}
where not {{ dropped | sql }}
{% endif %}
{% if boundaries %}
union select sentence, null, '<EOS>' from {{ tokens }}
{% endif %}
