-- One row per sentence of a sample from all through a text, of about `most` characters at most.
-- The hash keeps a text's own rhythm, such as a question and then its answer, out of the choice.
with whole as (
    select sum(length(text)) as characters from {{ sentences }}
)

select text
from {{ sentences }}
cross join whole
where md5_number_lower(cast(sentence as varchar)) % characters < {{ most }}
