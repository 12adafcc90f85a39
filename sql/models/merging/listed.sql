-- One row per n-gram of one model in one shard, in the mixture's ids. `frequency` is its weighted
-- part of the model's text. Without counts that is 0, and the n-gram is trusted as if seen endlessly.
-- Some files list n-grams that no text can have, such as <s> <s>, and those are left out.
with known as (
    select own_id, id from {{ words }} where own_id <> {{ UNK }} or id = {{ UNK }}
)

select
{% for k in range(1, n) %}
    back{{ k }}.id as h{{ k }},
{% endfor %}
    predicted.id as word,
    coalesce({{ weight }} * occurrences / predictions, 0) as frequency,
    coalesce(occurrences, cast('inf' as double)) as sightings
from {{ rows }} as own
{% for k in range(1, n) %}
inner join known as back{{ k }} on back{{ k }}.own_id = own.h{{ k }}
{% endfor %}
inner join known as predicted on predicted.own_id = own.word
cross join {{ predictions }}
where back1.id % {{ shards }} = {{ shard }}
    and own.word <> {{ BOS }}
{% for k in range(1, n - 1) %}
    and own.h{{ k }} not in ({{ BOS }}, {{ EOS }})
{% endfor %}
    and own.h{{ n - 1 }} <> {{ EOS }}
