-- One row per sentence of a sample from all through a text, of about `most` characters at most.
-- Steps of the golden ratio keep a text's own rhythm, such as question and answer, out of the choice.
with whole as (
    select sum(length(text)) as characters from {{ sentences }}
)

select text
from {{ sentences }}
cross join whole
where (sentence * 0.6180339887498949e0) % 1 * characters < {{ most }}
