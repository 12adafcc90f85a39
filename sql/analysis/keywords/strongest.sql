-- The first `top` n-grams of each side, or of a pair's two ends in turn, so that one cannot crowd
-- the other out. Others are listed only where the significant ones run out. The ids are alphabetical.
{% set first = ("significant desc, " if prefers_significant else "") | sql %}
with numbered as (
    select *, row_number() over (partition by side, g2 < 0 order by {{ first }}abs(g2) desc, {{ words(n) }}) as turn
    from {{ chosen }}
)

select * exclude (turn) from numbered
where turn <= {{ top }}{% if keeps_significant %} or significant{% endif %}

{% if not keeps_significant %}
qualify row_number() over (partition by side order by {{ first }}turn, abs(g2) desc, {{ words(n) }}) <= {{ top }}
{% endif %}
