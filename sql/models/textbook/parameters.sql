-- The same, with the parameters that `train` gave its order.
select * from {{ counts }}
inner join (values
{% for row in rows %}
    ({{ row }}){{ comma(loop) }}
{% endfor %}
) as parameters (n, {{ names }}) using (n)
