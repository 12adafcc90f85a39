-- Rows in order, limited to the first `top`, or to so many for each label.
select * from {{ rows }}
{% if by_label %}
{% if top %}
qualify row_number() over (partition by label order by {{ order_by | sql }}) <= {{ top }}
{% endif %}
order by try_cast(label as double), label, {{ order_by | sql }}
{% else %}
order by {{ order_by | sql }}
{% if top %}
limit {{ top }}
{% endif %}
{% endif %}
