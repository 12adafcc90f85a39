-- One row per two words that occur within `window` words in a sentence, the commoner first.
-- Neighbours weigh `window`, and the farthest 1.
with near as (
    select
        word,
        unnest([{{ series("h#", range(1, window + 1)) }}]) as earlier,
        unnest([{{ range(window, 0, -1) | list }}]) as weight
    from {{ windows }}
{% if fold is not none %}
    where fold = {{ fold }}
{% endif %}
)

select
    least(word, earlier) - {{ FIRST_WORD }} as first,
    greatest(word, earlier) - {{ FIRST_WORD }} as second,
    cast(sum(weight) as integer) as weight
from near
where earlier is not null and least(word, earlier) between {{ FIRST_WORD }} and {{ FIRST_WORD + contexts - 1 }}
group by all
