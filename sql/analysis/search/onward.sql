-- One row per sentence that is read: the first few from a sentence or a document on.
select document, sentence
from {{ sentences }}
where {{ column | sql }} >= {{ start }}
order by sentence
{% if top %}
limit {{ top }}
{% endif %}
