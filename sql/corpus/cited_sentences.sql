-- One row per wanted sentence. In a book that is stored whole, a section has its first sentence's number.
select sentence, citation
from {{ wanted }}
{% if is_whole %}
asof left join {{ citations }} as cited on sentence >= cited.document
{% else %}
left join {{ citations }} using (document)
{% endif %}
