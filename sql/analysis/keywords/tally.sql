-- One row: how many n-grams there are, how many of them could be tested, were used often enough
-- for that, are significant, and differ by their counts alone (p < 0.0001).
select
    count(*) as listed,
    count(q_value) as testable,
    count(*) filter (where count_a + count_b >= {{ fewest_uses }}) as common,
    count(*) filter (where significant) as significant,
    count(*) filter (where abs(g2) > 15.13) as differing
from {{ chosen }}
