-- One row per n-gram of a text, as a 64-bit hash, at the place of its last word.
-- It runs on over the ends of sentences, since the other text may end its sentences elsewhere.
with hashed as (
    select
        hash({{ series("back#", range(n)) }}) as fingerprint,
        place,
        first_sentence,
        sentence
    from {{ lagged }}
    -- A word that the first text lacks cannot be shared.
    where least({{ series("back#", range(n)) }}) > {{ UNK }}
)

select
    fingerprint,
    place,
    cast(document as integer) as document,
    cast(first_sentence as integer) as first_sentence,
    cast(sentence as integer) as last_sentence,
    {{ first_shard }} + cast(fingerprint % {{ shards }} as integer) as shard
from hashed
inner join {{ passages }} using (sentence)
where first_sentence >= opening
