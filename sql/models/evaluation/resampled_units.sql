-- One row per sentence, with the unit that it is resampled in: a run of documents or of sentences.
select sentence, (own.unit - 1) * {{ units }} // {{ total }} as unit
from {{ sentences }}
inner join {{ numbered }} as own using ({{ by | sql }})
