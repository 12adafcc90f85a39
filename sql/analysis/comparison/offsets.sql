-- One row per sentence, with its side, that side's tokens, and how many of them precede it.
select
    sentence,
    side,
    cast(sum(tokens) over (partition by side order by sentence rows unbounded preceding) as bigint) - tokens as earlier,
    cast(sum(tokens) over (partition by side) as bigint) as size
from {{ sentences }} as sentences
inner join {{ documents }} as documents using (document)
