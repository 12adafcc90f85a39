-- One row per word of a text, or per token if punctuation is kept, with its bin as `sample`.
select sentence, position, token, block as sample
from {{ placed }}
{% if punctuation != "keep" %}
semi join (select token from {{ spellings }} where not is_punctuation) as wanted using (token)
{% endif %}
