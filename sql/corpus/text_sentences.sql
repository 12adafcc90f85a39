-- One row per sentence of a text.
select document, paragraph, sentence, start_char, text, tokens
from {{ sentences }}
{% if subset %}
where sentence in (select sentence from {{ subset }})
{% endif %}
