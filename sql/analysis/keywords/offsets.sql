-- One row per sentence, with the number of its text and how many of that text's tokens precede it.
select
    {{ "labelled.side" | sql if labels else number }} as side,
    sentence,
    document,
    tokens,
    cast(sum(tokens) over (partition by side order by sentence rows unbounded preceding) as bigint) - tokens as earlier
from {{ sentences }}
{% if labels %}
inner join (
    select document, dense_rank() over (order by label) - 1 as side from {{ labels }} where label is not null
) as labelled using (document)
{% endif %}
