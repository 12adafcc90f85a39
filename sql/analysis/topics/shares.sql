-- One row per topic and passage that has any of the topics' words: the topic's weight in the
-- passage, and how much of it that is, in whole millionths of a token, which add up exactly.
with listed as (
    select passage, document, tokens, weights, list_sum(weights) as total
    from {{ weights }}
),

spread_out as (
    select * exclude (weights), generate_subscripts(weights, 1) as topic, unnest(weights) as weight
    from listed
    where total > 0
)

select passage, document, tokens, topic, weight, cast(1e6 * tokens * weight / total as bigint) as millionths
from spread_out
