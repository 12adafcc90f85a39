-- One row per measured document, as metadata. What was saved before stays, unless it is measured anew.
select
    document
{%- for column, name in columns %},
    {% if name in earlier_columns %}if(own.document is null, earlier.{{ name }}, own.{{ column }}){% else %}own.{{ column }}{% endif %} as {{ name }}
{%- endfor %}
{%- for name in earlier_columns if name not in columns | map("last") %},
    earlier.{{ name }}
{%- endfor %}

from {{ measures }} as own
{% if earlier %}
full join {{ earlier }} as earlier using (document)
{% endif %}
order by document
