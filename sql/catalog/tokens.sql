-- One row per token, in words. A query that leaves `is_speech` out does not pay for it.
select
{% if corpora | length > 1 %}
    [{{ corpora }}][sentence // {{ stride }} + 1] as corpus,
    document % {{ stride }} as document,
    sentence % {{ stride }} as sentence,
{% else %}
    {{ corpora }} as corpus,
    document,
    sentence,
{% endif %}
    position,
    form,
    word,
    lemma,
    stem,
    is_punctuation,
    pos,
    tag,
    morph,
    dep,
    head,
    entity,
    {% if speech %}speech.sentence is not null{% else %}cast(null as boolean){% endif %} as is_speech
from {{ words }}
left join {{ sentences }} using (sentence)
{% if speech %}
left join {{ speech }} as speech using (sentence, position)
{% endif %}
