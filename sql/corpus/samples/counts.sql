-- How often each token is used in each sample. A sample of several documents has a row for each.
{% if by_document %}
select token, side, sample, count
from {{ by_document }} as counts
inner join {{ documents }} as documents using (document)
where sample is not null
{% endif %}
{% if by_document and placed %}
union all
{% endif %}
{% if placed %}
select token, side, sample, count(*) as count
from {{ placed }}
group by token, side, sample
{% endif %}
