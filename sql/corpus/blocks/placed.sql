-- Rows about tokens, each with its share of the way through its whole, and its block, from 0.
-- In one voice a sentence has fewer tokens than positions.
select
    own.*,
    document,
    earlier + least(position, tokens) - 1 as passed,
    passed / size as share,
    passed * {{ blocks }} // size as block
from {{ rows }} as own
inner join {{ sentences }} as sentences using (sentence)
