-- One row: how many of a text's sentences are too long to recur by chance, and how many of
-- those another text has as written.
select
    count(*) as sentences,
    count(case when text in (select text from {{ against }}) then 1 end) as copied
from {{ sentences }}
where tokens >= {{ shortest }}
