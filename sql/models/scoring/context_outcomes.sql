-- One row per context and outcome.
select contexts.*, vocabulary.id as word
from {{ vocabulary }} as vocabulary
cross join {{ contexts }} as contexts
where vocabulary.id <> {{ BOS }}
