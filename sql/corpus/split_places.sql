-- One row per sentence, with its unit's place in the shuffle. A part is a range of places.
select sentence, {{ place | sql }} as place
from {{ sentences }}
inner join {{ units }} using ({{ columns | sql }})
