-- One row: how many sentences two parts of one corpus have in common.
select count(*) as sentences
from {{ first }} as ours
semi join {{ second }} as theirs using (sentence)
