-- One row per segment of a derived table: its first and last sentence. They are of about one size.
with pieces as (
    select min(sentence) as opens, max(sentence) as closes, sum(tokens) as tokens
    from {{ sentences }}
{% if by_document %}
    group by document
{% else %}
    group by sentence // {{ most_tokens // 10000 + 1 }}
{% endif %}
),

placed as (
    select
        *,
        sum(tokens) over (order by opens) - tokens / 2 as middle,
        sum(tokens) over () + 1 as total
    from pieces
)

select min(opens) as opens, max(closes) as closes
from placed
group by floor(middle / total * ceil(total / {{ most_tokens }}))
order by opens
