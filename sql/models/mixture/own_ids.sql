-- One row per word or symbol of a mixture, with the id that one component reads it as.
select
    mixture.id,
    case when mixture.id <= {{ UNK }} then mixture.id else coalesce(own.id, {{ UNK }}) end as own_id
from {{ vocabulary }} as mixture
left join {{ own }} as own on own.word = mixture.word and own.id > {{ UNK }}
