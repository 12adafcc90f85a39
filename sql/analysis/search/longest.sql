-- One row: a length that no match in some sentences exceeds, and the sentence that sets it.
-- A match lies between tokens that can open and close one, and its repetitions cover runs of tokens
-- that can repeat.
with marked as (
    select
        *,
        position - coalesce(max(position) filter (where not {{ may_repeat }}) over (partition by sentence order by position), 0) as run
    from {{ tested }}
    inner join {{ sentences }} as sentences using (sentence)
),

bounded as (
    select
        sentence,
        tokens,
        least(
            coalesce(max(position) filter (where {{ may_close }}) - min(position) filter (where {{ may_open }}) + 1, 0),
            {{ size }} + {{ runs }} * cast(max(run) as bigint)
        ) as length
    from marked
    group by sentence, tokens
)

select coalesce(max(length), 0) as length, arg_max(sentence, length) as sentence, arg_max(tokens, length) as tokens
from bounded
