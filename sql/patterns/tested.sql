-- One row per token of a text, with whether it passes each test of a pattern.
-- A test of its spelling is made once for each form.
with forms as (
    select
{% for test in tests %}
{% if test.attribute in of_the_form %}
        {{ passes(test, test.attribute) }} as form_test{{ loop.index }},
{% endif %}
{% endfor %}
        token
    from {{ vocabulary }}
{% if lemmas %}
    inner join {{ lemmas }} as lemmas using (token)
{% endif %}
)

select
{% for test in tests %}
{% if test.attribute == "lemma" and has_tagged_lemmas %}
    if(tagged_lemma is null, form_test{{ loop.index }}, {{ passes(test, "tagged_lemma") }}) as test{{ loop.index }},
{% elif test.attribute in of_the_form %}
    form_test{{ loop.index }} as test{{ loop.index }},
{% else %}
    {{ passes(test, test.attribute) }} as test{{ loop.index }},
{% endif %}
{% endfor %}
    sentence,
    position
from {{ tokens }}
inner join forms using (token)
{% if heads %}
left join (
    select sentence, position as head, lemma as head_lemma, pos as head_pos from {{ heads }}
) as heads using (sentence, head)
{% endif %}
