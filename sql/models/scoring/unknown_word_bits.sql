-- One row: what it costs to share a model's p(<UNK>) equally among <UNK> and the words that only
-- the other model knows.
select count(*) as words, log2(count(*) + 1) as bits
from {{ other }}
where id > {{ UNK }} and word not in (select word from {{ own }} where id > {{ UNK }})
