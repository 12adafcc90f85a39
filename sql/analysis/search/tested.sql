-- One row per token of a text, with whether it passes each test of a pattern.
-- A test of its spelling is made once for each form.
{# With `known`, the rows are kinds of token, and a test of any other attribute is null. #}
{# Words, stems and lemmas are stored in lower case. For a test with case they take the capitals of
   their form, but a lemma that came with the text has its own. #}
{% macro tested_value(test, column) %}
{% if not test.is_cased %}
{{ column | sql }}
{%- else %}
translate(case
{% if column == "lemma" %}
    when given_lemma is not null then given_lemma
{% elif column == "head_lemma" %}
    when head_given_lemma is not null then head_given_lemma
{% endif %}
{% set own = ("head_" if column == "head_lemma" else "") | sql %}
    when {{ column | sql }} = {{ own }}word then {{ own }}form
    when left({{ own }}form, 1) = lower(left({{ own }}form, 1)) then {{ column | sql }}
    when starts_with({{ own }}word, left({{ column | sql }}, 1)) then left({{ own }}form, 1) || {{ column | sql }}[2:]
    else upper(left({{ column | sql }}, 1)) || {{ column | sql }}[2:]
end, '’ʼ', {{ "''" }})
{%- endif %}
{% endmacro %}
with forms as (
    select
{% for test in tests %}
{% if test.attribute in of_the_form %}
        {{ passes(test, tested_value(test, test.attribute)) }} as form_test{{ loop.index }},
{% endif %}
{% endfor %}
{% if has_tagged_lemmas %}
        form,
        word,
{% endif %}
        token
    from {{ vocabulary }}
{% if lemmas %}
    inner join {{ lemmas }} as lemmas using (token)
{% endif %}
)

select
{% for test in tests %}
{% if test.attribute == "lemma" and has_tagged_lemmas %}
    if(tagged_lemma is null, form_test{{ loop.index }}, {{ passes(test, tested_value(test, "tagged_lemma")) }}) as test{{ loop.index }},
{% elif test.attribute in of_the_form %}
    form_test{{ loop.index }} as test{{ loop.index }},
{% elif known is not none and test.attribute not in known %}
    cast(null as boolean) as test{{ loop.index }},
{% else %}
    {{ passes(test, tested_value(test, test.attribute)) }} as test{{ loop.index }},
{% endif %}
{% endfor %}
    {{ ("sentence, position" if known is none else "token") | sql }}
{% if tokens %}
from {{ tokens }}
inner join forms using (token)
{% else %}
from forms
{% endif %}
{% if heads %}
left join (
    select
        sentence,
        position as head,
        form as head_form,
        word as head_word,
        lemma as head_lemma,
        if(tagged_lemma is null, given_lemma, null) as head_given_lemma,
        pos as head_pos
    from {{ heads }}
) as heads using (sentence, head)
{% endif %}
