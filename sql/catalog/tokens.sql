-- One row per token, in reading order. The files leave out a spelling that is the same as the word.
select
{% if corpora | length > 1 %}
    [{{ corpora }}][cast(file_index as integer) + 1] as corpus,
{% else %}
    {{ corpora }} as corpus,
{% endif %}
    document,
    sentence,
    position,
    coalesce(form, word) as form,
    word,
{% if "lemma" in slow_columns %}
    coalesce({% if layers %}tagged_lemma, {% endif %}lemma, word) as lemma,
    coalesce(stem, word) as stem,
{% endif %}
{% if "is_speech" in slow_columns %}
    is_speech,
{% endif %}
{% for column in layers %}
    {{ column | sql }},
{% endfor %}
    is_punctuation
from {{ words }}
