-- A model's rows, marked with the shard that their history's last word has in the mixture.
-- <UNK> stands for many words there, so its rows go to the shards of them all.
with places as (
    select distinct own_id as h1, id % {{ shards }} as shard from {{ words }}
)

select *
from {{ rows }}
inner join places using (h1)
