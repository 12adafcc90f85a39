-- One row per sentence, with how many tokens of its document come before it. A sentence that is
-- not among the rows counts as one token, so that no match runs over it.
select
    sentence,
    document,
    cast(sum(tokens - 1) over (partition by document order by sentence rows unbounded preceding) as bigint)
    - tokens + sentence as earlier
from {{ sentences }}
