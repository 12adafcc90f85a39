-- One row per component of a mixture. `probability` is the running sum, so the last is the answer.
with asked as (
    select
        place,
        component,
        max(weight) as weight,
        coalesce(max(case when word = {{ id }} then probability end), 0) as own
    from {{ distributions }}
    group by place, component
),

summed as (
    select *, sum(weight * own) over (order by place) as total
    from asked
)

select
    component,
    {{ word }} as word,
    weight,
    own as component_probability,
    weight * own as share,
    total as probability,
    concat_ws(
        ' + ',
        printf('%.6g', lag(total) over (order by place)),
        printf('%.6g × %.6g', weight, own)
    ) as arithmetic
from summed
order by place
