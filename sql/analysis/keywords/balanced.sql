-- The strongest rows of each side in turn, so that one side cannot crowd the other out.
with leaders as (
{% for condition in ["g2 >= 0", "g2 < 0"] | map("sql") %}
    (
        select * from {{ keywords }}
        where {{ condition }}
        order by abs(g2) desc, word
        limit {{ top }}
    ){{ comma(loop, " union all") }}
{% endfor %}
)

select * from leaders
order by row_number() over (partition by g2 < 0 order by abs(g2) desc, word), abs(g2) desc, word
limit {{ top }}
