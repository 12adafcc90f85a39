-- The rows of one text after another, each with the name of its text.
with all_texts as (
{% for name, rows in texts.items() %}
    select {{ loop.index }} as place, {{ name }} as text, * from {{ rows }}{{ comma(loop, " union all") }}
{% endfor %}
)

select * exclude (place) from all_texts
order by place, {% if terms %}list_position([{{ terms }}], term), {% endif %}{{ then_by | sql }}
