-- One row per word of a corpus, in stored order: a join could reorder them, so ids are looked up
-- in a list.
with lookup as (
    select list(id order by token) as ids from {{ token_ids }}
),

stream as (
    select sentence, position, ids[token + 1] as word
    from {{ tokens }}
    cross join lookup
    {{ in_stored_order() }}
)

select * from stream where word is not null
