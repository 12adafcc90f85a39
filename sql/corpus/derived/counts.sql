-- One row per token and document that uses it.
select token, document, count(*) as count
from {{ tokens }} as tokens
inner join {{ sentences }} as sentences using (sentence)
where token <> 0
group by token, document
{% if in_order %}
order by token, document
{% endif %}
