-- One row per sentence of a text, with its side, and how many of that side's tokens precede it.
select
    sentence,
    side,
    sample,
{% if has_blocks %}
    cast(sum(tokens) over (partition by side order by sentence rows unbounded preceding) as bigint) - tokens as earlier
{% else %}
    0 as earlier
{% endif %}
from {{ sentences }} as sentences
inner join {{ documents }} as documents using (document)
{% if only_blocks %}
where sample is null
{% endif %}
