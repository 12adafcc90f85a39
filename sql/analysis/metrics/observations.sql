-- One row per predictor and row of the table. Every predictor gets the same split.
with parted as (
{% if has_parts %}
    select * from {{ rows }}
{% elif seed is none %}
    select *, 'test' as part from {{ rows }}
{% else %}
    select
        *,
        case
            when row_number() over (order by md5({{ seed }} || ':' || place))
                <= ceil(count(*) over () / 5) then 'test'
            else 'train'
        end as part
    from {{ rows }}
{% endif %}
)

{% for predictor in predictors %}
select {{ loop.index }} as listed, {{ predictor }} as predictor, line, part, x{{ loop.index }} as x, gold
from parted{{ comma(loop, " union all") }}
{% endfor %}
