-- One row per keyword of each text, strongest first, and the significant before the rest. That text is side a.
with numbered as (
    select
        side,
        [{{ names }}][side + 1] as text,
        row_number() over (partition by side order by significant desc, g2 desc, word) as rank,
        * exclude (side)
    from {{ keywords }}
)

select * exclude (side) from numbered
where rank <= {{ top }}{% if keeps_significant %} or significant{% endif %}

order by side, rank
