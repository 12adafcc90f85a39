-- One row per prediction that weights can make a difference to: some component allows it.
select {{ series("p#", places) }}
from {{ components }}
where greatest(0, {{ series("p#", places) }}) > 0
