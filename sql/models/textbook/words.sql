-- Its words{% if boundaries %}, and one more to end each sentence{% endif %}.
{% set own = ("coalesce(" ~ unit ~ ", '_')" if unit.is_tag else unit) | sql %}
{% set word %}
{% if min_count > 1 %}
case when count(*) over (partition by {{ own }}) < {{ min_count }} then '<UNK>' else {{ own }} end
{% elif vocabulary %}
case when {{ own }} in (from {{ vocabulary }}) then {{ own }} else '<UNK>' end
{% else %}
{{ own }}
{% endif %}
{% endset %}
{% set word = ("case when " ~ counted | join(" and ") ~ " then " ~ word | trim ~ " end") if counted else word | trim %}
select sentence, position,
    {{ word | sql }}{% if word != "word" %} as word{% endif +%}
from {{ tokens }}
{% if dropped %}
where not {{ dropped | sql }}
{% endif %}
{% if boundaries %}
union select sentence, null, '<EOS>' from {{ tokens }}
{% endif %}
