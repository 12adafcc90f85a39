-- How often each token is used in each sample. A sample of several documents has a row for each.
{% if by_document %}
select token, side, sample, count from {{ by_document }}{% if placed %} union all{% endif %}

{% endif %}
{% if placed %}
select token, side, sample, count(*) as count
from {{ placed }}
group by token, side, sample
{% endif %}
