-- One row per pair. Burrows's Delta is the mean absolute difference of the z-scores, and Cosine
-- Delta is 1 less the cosine between them. With `most`, only so many of the commonest features count.
with own as (
    select item, {% if most %}z[:{{ most }}] as {% endif %}z from {{ ours }}
)

select
    a.item as a,
    b.item as b,
{% if measure == "burrows" %}
    round(list_avg(list_transform(a.z, lambda score, k: abs(score - b.z[k]))), 12) as distance
{% else %}
    -- An item that is average in every word has no direction.
    round(if(list_dot_product(a.z, a.z) * list_dot_product(b.z, b.z) > 0, list_cosine_distance(a.z, b.z), 1), 12) as distance
{% endif %}
from own as a
{% if theirs %}
cross join {{ theirs }} as b
{% else %}
inner join own as b on a.item < b.item
{% endif %}
