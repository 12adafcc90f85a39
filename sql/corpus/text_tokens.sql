-- One row per token of a text. The row that closes each stored sentence is left out.
select sentence, position, token
from {{ tokens }}
where token <> 0
{% if subset %}
    and sentence in (select sentence from {{ subset }})
{% endif %}
