-- One row per token that was just tagged, or shares a file with one. It takes a layer from the
-- tagger only in the sentences that lacked it, and a lemma only if it came with none.
select
    sentence,
    position,
    token,
{% for column, layer in columns.items() %}
    case
{% if layer in spans %}
        when sentence <= {{ layer | sql }}_spans.closes
{% if column == "lemma" and vocabulary %}
            and token in (select token from {{ vocabulary }} where given_lemma is null)
{% endif %}
            then tagged.{{ column | sql }}
{% endif %}
        when {{ earlier is not none }} then {{ (("earlier." if earlier else "tagged.") ~ column) | sql }}
    end as {{ column | sql }}{{ comma(loop) }}
{% endfor %}
from {{ tagged }} as tagged
{% if earlier %}
full join {{ earlier }} as earlier using (sentence, position, token)
{% endif %}
{% for layer, listed in spans.items() %}
asof left join {{ listed }} as {{ layer | sql }}_spans on sentence >= {{ layer | sql }}_spans.opens
{% endfor %}
order by sentence, position
