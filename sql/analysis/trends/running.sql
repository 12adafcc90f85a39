-- One row per word of a text, or per token if punctuation is kept.
select sentence, position, token
from {{ tokens }}
{% if punctuation != "keep" %}
semi join (select token from {{ spellings }} where not is_punctuation) as wanted using (token)
{% endif %}
