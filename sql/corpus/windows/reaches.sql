-- One row per token and shape of its window{{ ", in each document" | sql if sentences else "" | sql }}: how often it has so many words on each side.
select id as token, {{ ("document, " if sentences else "") | sql }}reach_back, reach_ahead, count(*) as count
from {{ windows }}
{% if sentences %}
inner join {{ sentences }} as sentences using (sentence)
{% endif %}
group by all
