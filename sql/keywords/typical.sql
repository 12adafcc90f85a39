-- One row per keyword of each text, strongest first. That text is side a.
with numbered as (
{% for text, keywords in lists.items() %}
    select {{ loop.index }} as place, {{ text }} as text, row_number() over (order by g2 desc, word) as rank, *
    from {{ keywords }}
    where g2 > 0{{ comma(loop, " union all") }}
{% endfor %}
)

select * exclude (place) from numbered
{% if top %}
where rank <= {{ top }}
{% endif %}
order by place, rank
