-- One row per token of a text, with its spellings and its layers.
with forms as (
    select * from {{ vocabulary }}
{% if lemmas %}
    inner join {{ lemmas }} as lemmas using (token)
{% endif %}
)

select * {% if lemmas %}replace (coalesce(tagged_lemma, lemma) as lemma){% endif +%}
from {{ annotated }}
inner join forms using (token)
