-- Rows about tokens, each with its side and sample. Blocks are equal, and count from 0.
select
    given.*,
    side,
    cast(coalesce(sample, least(earlier + position - 1, sides.tokens - 1) * samples // sides.tokens) as integer) as sample
from {{ rows }} as given
inner join {{ sentences }} as sentences using (sentence)
inner join {{ sides }} as sides using (side)
