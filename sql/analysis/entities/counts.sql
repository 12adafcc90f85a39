-- One row per name, in the text or in each group.
select {{ ("label, " if labels else "") | sql }}name, type, count(*) as count, count(distinct document) as documents
from {{ named }}
{% if labels %}
inner join {{ labels }} as labels using (document)
where label is not null
{% endif %}
group by all
having count(*) >= {{ min_count }}
