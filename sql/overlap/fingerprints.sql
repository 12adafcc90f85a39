-- One row per n-gram of a text, as a 64-bit hash. `place` counts words up to its last one.
-- It runs on over the ends of sentences, since the other text may end its sentences elsewhere.
with lagged as (
    select
{% for k in range(1, n) %}
        lag(word, {{ k }}) over () as back{{ k }},
{% endfor %}
        word as back0,
        row_number() over () as place,
        lag(sentence, {{ n - 1 }}) over () as first_sentence,
        sentence
    from {{ stream }}
),

hashed as (
    select
        hash({{ series("back#", range(n)) }}) as fingerprint,
        place,
        first_sentence,
        sentence
    from lagged
    -- A word that the first text lacks cannot be shared.
    where least({{ series("back#", range(n)) }}) > {{ UNK }}
)

select
    fingerprint,
{% if placed %}
    place,
{% else %}
    cast(null as bigint) as place,
{% endif %}
    cast(first_sentence as integer) as first_sentence,
    cast(sentence as integer) as last_sentence,
    {{ first_shard }} + cast(fingerprint % {{ shards }} as integer) as shard
from hashed
inner join {{ passages }} using (sentence)
where first_sentence >= opening
