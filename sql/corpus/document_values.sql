-- One row per document of a text, with its value in a column or an expression.
select document, id, title, {{ value }} as value
{% if dates %}
from (
    select own.* replace (
{% for name, _ in dates %}
        dates{{ loop.index }}.value as {{ name }}{{ comma(loop) }}
{% endfor %}
    )
    from {{ documents }} as own
{% for _, rows in dates %}
    left join {{ rows }} as dates{{ loop.index }} using (document)
{% endfor %}
) as documents
{% else %}
from {{ documents }} as documents
{% endif %}
semi join {{ outline }} as own using (document)
