-- One row per sentence of a corpus, with how many tokens of its document come before it.
select
    sentence,
    document,
    cast(sum(tokens) over (partition by document order by sentence rows unbounded preceding) as bigint) - tokens as earlier
from {{ sentences }}
