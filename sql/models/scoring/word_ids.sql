-- The ids of typed words. One that the model does not know has no row.
select word, id
from {{ vocabulary }}
where id > {{ UNK }} and word in ({{ typed }})
