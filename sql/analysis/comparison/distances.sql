-- One row per pair of texts. A measure that they are too short for is null.
with text_pairs as (
    select
        a.side as side_a,
        b.side as side_b,
        a.text as text_a,
        b.text as text_b,
        a.words > 0 and b.words > 0 as have_words
    from {{ sides }} as a
    inner join {{ sides }} as b on a.side < b.side
)

select
    text_a,
    text_b,
    case when have_words then abs(round(coalesce(bits, 1), 12)) end as jensen_shannon,
    {{ "delta" | sql if delta else "cast(null as double)" | sql }} as burrows_delta
from text_pairs
left join {{ divergence }} using (side_a, side_b)
{% if delta %}
left join {{ delta }} using (side_a, side_b)
{% endif %}
order by side_a, side_b
