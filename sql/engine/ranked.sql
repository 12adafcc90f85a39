-- Rows in order, limited to the first `top`.
select * from {{ rows }}
order by {{ order_by | sql }}
{% if top %}
limit {{ top }}
{% endif %}
