-- One row per token of a corpus, with its layers; null where it has none.
{% if layers %}
select * rename (lemma as tagged_lemma) from {{ layers }}
{% if is_partial %}
union all by name
select sentence, position, token
from {{ tokens }}
where token <> 0 and sentence not in (select sentence from {{ layers }} where position = 1)
{% endif %}
{% else %}
select
    sentence,
    position,
    token,
{% for name, kind in columns.items() %}
    cast(null as {{ kind | sql }}) as {{ ("tagged_lemma" if name == "lemma" else name) | sql }}{{ comma(loop) }}
{% endfor %}
from {{ tokens }}
where token <> 0
{% endif %}
