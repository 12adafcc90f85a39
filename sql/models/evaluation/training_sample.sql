-- One row per sentence of a training sample: whole sentences, until there are enough tokens.
-- Each `number`, from 0, takes the next stretch of the same order.
select sentence
from {{ held_out }}
where not is_held_out
    and tokens_so_far > {{ number * size }}
    and tokens_so_far - tokens < {{ (number + 1) * size }}
