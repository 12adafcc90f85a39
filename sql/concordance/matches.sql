-- One row per use of a phrase: the positions of its first and last tokens, and keys to sort by.
select
    slot0.phrase,
    sentence,
{% if across %}
    last_sentence,
{% endif %}
    position as opens,
    case slot0.size
        when 1 then position
{% for k in range(1, longest) %}
        when {{ k + 1 }} then position{{ k }}
{% endfor %}
    end as closes,
{% for key in keys %}
    case when {{ keys[:loop.index] | join(" > 0 and ") | sql }} > 0 then {{ key | sql }} else 0 end as key{{ loop.index }},
{% endfor %}
from {{ neighbours }} as neighbours
inner join {{ slots }} as slot0 on slot0.slot = 0 and slot0.id = neighbours.id
{% for k in range(1, longest) %}
left join (select phrase, id from {{ slots }} where slot = {{ k }}) as slot{{ k }}
    on slot{{ k }}.phrase = slot0.phrase and slot{{ k }}.id = ahead{{ k }}
{% endfor %}
where true
{% for k in range(1, longest) %}
    and (slot0.size <= {{ k }} or slot{{ k }}.id is not null)
{% endfor %}
