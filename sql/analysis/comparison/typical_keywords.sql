-- One row per keyword of each text, strongest first. That text is side a.
with numbered as (
    select side, [{{ names }}][side + 1] as text, row_number() over (partition by side order by g2 desc, word) as rank, * exclude (side)
    from {{ keywords }}
)

select * exclude (side) from numbered
{% if top %}
where rank <= {{ top }}
{% endif %}
order by side, rank
