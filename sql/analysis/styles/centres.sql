-- One row per label, with the mean z-scores of its documents.
with means as (
    select label, place, avg(z) as z
    from (select item, unnest(z) as z, generate_subscripts(z, 1) as place from {{ vectors }}) as scores
    inner join {{ labels }} as labels on labels.document = scores.item
    group by label, place
)

select label as item, list(z order by place) as z from means group by label
