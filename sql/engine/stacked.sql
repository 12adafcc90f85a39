-- The rows of several relations, together.
{% for source in sources %}
{% if not loop.first %}
union all
{% endif %}
select * from {{ source }}
{% endfor %}
{% if order_by %}
order by {{ order_by }}
{% endif %}
