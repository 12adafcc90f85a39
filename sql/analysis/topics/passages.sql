-- One row per sentence, with its passage. A document is cut into equal passages of about `size`
-- tokens, and a sentence goes where its middle lies. A passage has its first sentence's number.
with placed as (
    select
        document,
        sentence,
        tokens,
        sum(tokens) over (partition by document order by sentence rows unbounded preceding) - tokens / 2 as middle,
        sum(tokens) over (partition by document) as length
    from {{ sentences }}
    where tokens > 0
)

select
    document,
    sentence,
    tokens,
    min(sentence) over (partition by document, floor(middle / length * greatest(round(length / {{ size }}), 1))) as passage
from placed
