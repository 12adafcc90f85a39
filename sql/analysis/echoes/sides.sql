-- One row per echo that is shown, as a run of tokens in one of the two texts.
{% set side = ("against_" if is_theirs else "") | sql %}
select
    line,
    {{ side }}document as document,
    against_document,
    words,
    {{ side }}opening.sentence,
    {{ side }}opening.position as opens,
    {{ side }}closing.sentence as last_sentence,
    {{ side }}closing.position as closes
from {{ shown }}
