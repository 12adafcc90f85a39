-- One row per scene of a play that is stored whole, with its first sentence as `document`.
select sentence as document, nullif(scene, '') as citation
from {{ spoken }}
qualify scene <> lag(scene, 1, '') over (order by sentence)
