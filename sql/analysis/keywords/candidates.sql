-- One row per side and n-gram that is worth a test: one whose g2 alone has a p-value under 0.05.
-- `item` numbers the n-grams. Of two sides only the first is tested, since the second mirrors it.
select
    cast(dense_rank() over (order by {{ words(n) }}) as integer) as item,
    {{ words(n) }},
    side,
    count_a + count_b as pooled,
    cast(sign(g2) as tinyint) as direction
from {{ measures }}
where is_testable and count_a + count_b >= {{ fewest_uses }} and abs(g2) >= 3.84
    and (side = 0 or (select count(distinct side) from {{ sizes }}) > 2)
