-- One row per document and block that has words, with its period and its sample.
-- By position each work has the same say in a bin, so `scale` makes their lengths there equal.
with placed as (
    select
        document,
        block,
        label,
{% if by_position %}
        block // {{ blocks_a_period }} + 1 as period,
        block // {{ blocks_a_period }} + 1 as place,
{% else %}
        period,
        place,
{% endif %}
        whole,
        {{ {"work": "work", "document": "document", "block": "whole * " ~ blocks_a_period ~ " + block % " ~ blocks_a_period}[kind] | sql }} as sample,
        {{ size | sql }} as words
    from {{ blocks }} as blocks
    inner join {{ documents }} as documents using (document)
    where {{ size | sql }} > 0
)

{% if by_position %}
select * exclude (own_words), sum(words) over of_bin / count(distinct whole) over of_bin / own_words as scale
from (select *, sum(words) over (partition by whole, period) as own_words from placed)
window of_bin as (partition by label, period)
{% else %}
select *, 1 as scale from placed
{% endif %}
