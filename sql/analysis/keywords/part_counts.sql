-- One row per n-gram and part (a document or block) of a side, as ids: w1 is its first word.
-- A word that ends no whole n-gram stays, with a null w1, since it adds to its part's size.
with placed as (
    select
        side,
        coalesce(least(earlier + position - 1, division.tokens - 1) * division.blocks // division.tokens, document) as part,
{% for k in range(1, n) %}
        h{{ n - k }} as w{{ k }},
{% endfor %}
        word as w{{ n }}
    from {{ shifted }}
    inner join {{ offsets }} using (sentence)
    inner join {{ divisions }} as division using (side)
)

select side, cast(part as integer) as part, {{ words(n) }}, count(*) as count
from placed
group by side, part, {{ words(n) }}
