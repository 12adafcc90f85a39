-- One row per match whose document has a label, with that label.
select matches.*, label
from {{ matches }} as matches
inner join {{ sentences }} as sentences using (sentence)
inner join {{ labels }} as labels using (document)
where label is not null
