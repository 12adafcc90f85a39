-- One row: how many n-grams were tested, are significant, and differ by their counts alone (p < 0.0001).
select
    count(*) filter (where q_value is not null and count_a + count_b >= {{ fewest_uses }}) as tested,
    count(*) filter (where q_value is null) as untestable,
    count(*) filter (where q_value < {{ level }}{% if by_side %} and g2 > 0{% endif %}) as significant,
    count(distinct ({{ words(n) }})) filter (where abs(g2) > 15.13) as differing
from {{ measures }}
