-- One row per model and text, with 95% bounds, and its difference from the first model's.
with margins_by_row as (
    select
        place,
        max(margin) filter (where not known and not paired) as own,
        max(margin) filter (where known and not paired) as own_known,
        max(margin) filter (where not known and paired) as gap,
        max(margin) filter (where known and paired) as gap_known
    from {{ margins }}
    group by place
)

select
    here.*,
{% for suffix in ["", "_known"] | map("sql") %}
    here.perplexity{{ suffix }} * exp(-own{{ suffix }}) as low{{ suffix }},
    here.perplexity{{ suffix }} * exp(own{{ suffix }}) as high{{ suffix }},
{% endfor %}
{% for suffix in ["", "_known"] | map("sql") if several %}
    case when here.place <> first.place and least(here.perplexity{{ suffix }}, first.perplexity{{ suffix }}) < cast('inf' as double)
        then here.perplexity{{ suffix }} - first.perplexity{{ suffix }}
    end as difference{{ suffix }},
    here.perplexity{{ suffix }} * exp(-gap{{ suffix }}) - first.perplexity{{ suffix }} as difference_low{{ suffix }},
    here.perplexity{{ suffix }} * exp(gap{{ suffix }}) - first.perplexity{{ suffix }} as difference_high{{ suffix }},
{% endfor %}
from {{ rows }} as here
inner join {{ rows }} as first on first.place = here.place % {{ texts }}
left join margins_by_row on margins_by_row.place = here.place
