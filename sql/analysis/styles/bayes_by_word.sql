-- One row per word of a document, from those most in favour of its label.
select * exclude (place)
from {{ evidence }}
{% if top %}
where place <= {{ top }}
{% endif %}
order by document, place
